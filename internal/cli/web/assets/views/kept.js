// The components that stay for clusters, although no release asks for them.

import { html } from "../dom.js";
import { badge, card, count, firstOf, holderLink, muted, table, whyLink } from "../parts.js";

const HOLDERS_IN_A_ROW = 4;

/** @type {(components: Unneeded[], params: URLSearchParams) => Content} */
export function kept(components, params) {
  const [shown, more] = firstOf(params, "kept", components, 5);
  return components.length > 0 && card("Kept for clusters", muted(count(components.length, "component")),
    table(["Component", "Reason", "For", "What it waits for"], shown.map((component) => keptRow(component, params))), more);
}

/** @type {(component: Unneeded, params: URLSearchParams) => Content[]} */
function keptRow({ name, state, message, keptFor }, params) {
  const [shown, more] = firstOf(params, `for-${name}`, keptFor?.holders ?? [], HOLDERS_IN_A_ROW);
  return [
    whyLink(name), badge(state === "ReleaseMissing" || state === "MoveRefused" ? "bad" : "waiting", state),
    [html("div", { class: "inline" }, shown.map(holderLink), more), html("div", { class: "message" }, keptFor?.releases.join(", "))],
    message,
  ];
}
