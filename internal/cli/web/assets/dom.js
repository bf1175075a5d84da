// Builds and updates elements. Strings only ever become text nodes, so text from the cluster stays text.

/** @type {(tag: string, attributes?: Attributes, ...content: Content[]) => Element} */
export const html = (tag, attributes = {}, ...content) => fill(document.createElement(tag), attributes, content);

/** @type {typeof html} */
export const svg = (tag, attributes = {}, ...content) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, content);

/** @type {(element: Element, attributes: Attributes, content: Content) => Element} */
function fill(element, attributes, content) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined) setAttribute(element, name, value === true ? "" : String(value));
  }
  append(element, content);
  return element;
}

/** @type {(element: Element, name: string, value: string) => void} */
function setAttribute(element, name, value) {
  // The Content-Security-Policy blocks style attributes, but allows styles set through the DOM.
  if (name === "style" && element instanceof HTMLElement) element.style.cssText = value;
  else element.setAttribute(name, value);
}

/** @type {(parent: Element, content: Content) => void} */
function append(parent, content) {
  if (Array.isArray(content)) content.forEach((part) => append(parent, part));
  else if (content instanceof Node) parent.append(content);
  else if (content !== false && content !== undefined && content !== "") parent.append(String(content));
}

/** @type {(id: string) => HTMLElement} */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * Changes only what differs, so that a live update keeps focus, selection, scrolling and open sections.
 * @type {(target: Element, content: Content) => void}
 */
export const update = (target, content) => updateChildren(target, html("div", {}, content));

/** @type {(shown: Node, wanted: Node) => void} */
function updateChildren(shown, wanted) {
  const before = [...shown.childNodes], after = [...wanted.childNodes];
  after.forEach((node, i) => (before[i] ? updateNode(before[i], node) : shown.appendChild(node)));
  before.slice(after.length).forEach((node) => node.remove());
}

/** @type {(shown: ChildNode, wanted: ChildNode) => void} */
function updateNode(shown, wanted) {
  if (shown.isEqualNode(wanted)) return;
  if (!(shown instanceof Element && wanted instanceof Element) || shown.tagName !== wanted.tagName || shown.id !== wanted.id) {
    return shown.replaceWith(wanted);
  }
  for (const name of new Set([...shown.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    if (name === "open" || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else setAttribute(shown, name, value);
  }
  updateChildren(shown, wanted);
}
