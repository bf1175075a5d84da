// The changes from another release, the base, to this one.

import { ask } from "../api.js";
import { html } from "../dom.js";
import { card, code, empty, muted, notice, table } from "../parts.js";

/** @type {Record<string, [sign: string, tone: Tone]>} */
const KINDS = { added: ["+", "good"], removed: ["−", "waiting"], upgraded: ["↑", "good"], downgraded: ["↓", "bad"] };

/** @type {(name: string, base: string) => Promise<Content>} */
export async function difference(name, base) {
  const others = (await ask("index")).releases.filter((other) => other !== name).reverse();
  if (!base) return others.length > 0 && card("Changes", picker(others, ""), empty("This provider has no earlier release. Choose one to compare with."));
  return ask("diff", { from: base, to: name }).then(
    (diff) => card("Changes", picker(others, diff.from), changes(diff)),
    (/** @type {Error} */ error) => card("Changes", picker(others, ""), notice("unknown", html("strong", {}, "Nothing is compared: "), error.message)));
}

/** @type {(names: string[], chosen: string) => Element} */
const picker = (names, chosen) => html("label", {}, muted("since "), html("select", { id: "set-from", "data-param": "from" },
  !names.includes(chosen) && html("option", { value: "", selected: true, disabled: true }, chosen || "choose a release"),
  names.map((name) => html("option", { value: name, selected: name === chosen }, name))));

/** @param {Answers["diff"]} diff */
const changes = ({ from, to, changes }) =>
  changes.length === 0 ? empty(`${from} and ${to} list the same.`) : table(["Name", "Change", `From ${from}`, `To ${to}`], changes.map(changeRow));

/** @param {Change} change */
function changeRow(change) {
  const [sign, tone] = KINDS[change.kind] ?? ["~", "info"];
  const versions = [change.from, change.to].map((version) => (version ? code(version) : muted("–")));
  return [
    [html("strong", {}, change.name), change.section !== "components" && muted(change.section.replace(/s$/, ""))],
    html("span", { class: `badge ${tone}` }, `${sign} ${change.kind}`),
    ...(change.keys ? ["", html("div", { class: "inline" }, muted("differs in"), change.keys.map(code))] : versions),
  ];
}
