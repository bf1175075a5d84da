// The changes from another release to this one.

import { ask } from "../api.js";
import { html } from "../dom.js";
import { card, code, empty, muted, table } from "../parts.js";

/** @type {Record<string, [sign: string, tone: Tone]>} */
const KINDS = { added: ["+", "good"], removed: ["−", "waiting"], upgraded: ["↑", "good"], downgraded: ["↓", "bad"] };

/** @type {(name: string, params: URLSearchParams) => Promise<Content>} */
export async function difference(name, params) {
  const { releases } = await ask("index");
  const others = releases.filter((other) => other !== name);
  const from = others.find((other) => other === params.get("from")) ?? releases[releases.indexOf(name) - 1] ?? others[0];
  if (!from) return false;
  const { changes } = await ask("diff", { from, to: name });
  const picker = html("label", {}, muted("since "), html("select", { id: "set-from", "data-param": "from" },
    others.toReversed().map((other) => html("option", { value: other, selected: other === from }, other))));
  return card("Changes", picker, changes.length === 0 ? empty("Both list the same.") : table(["Name", "Change", "From", "To"], changes.map(changeRow)));
}

/** @param {Change} change */
function changeRow(change) {
  const [sign, tone] = KINDS[change.kind] ?? ["~", "info"];
  return [
    [html("strong", {}, change.name), change.section !== "components" && muted(change.section.replace(/s$/, ""))],
    html("span", { class: `badge ${tone}` }, `${sign} ${change.kind}`),
    change.from ? code(change.from) : muted("–"),
    change.to ? code(change.to) : muted("–"),
  ];
}
