// The URL holds the view and all its settings, so every state can be linked to.

export function currentRoute() {
  const [, view = "", query = ""] = /^#\/([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return { view, params: new URLSearchParams(query) };
}

/** @type {(view: string, params?: Record<string, string>) => string} */
export function href(view, params = {}) {
  const query = new URLSearchParams(Object.entries(params).filter(([, value]) => value)).toString();
  return `#/${view}${query && "?"}${query}`;
}

/**
 * Changes one setting of the current view without a new entry in the history.
 * @type {(name: string, value: string) => void}
 */
export function setParam(name, value) {
  const { view, params } = currentRoute();
  history.replaceState(history.state, "", href(view, { ...Object.fromEntries(params), [name]: value }));
}
