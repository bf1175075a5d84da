// The chain of reasons, as `release-operator why` answers it.

import { ask } from "../api.js";
import { html } from "../dom.js";
import { card, empty, icon, muted, subjectLink } from "../parts.js";

/** @type {View} */
export async function whyView(params) {
  const name = params.get("name") ?? "";
  const { subjects } = await ask("why", { name });
  return {
    title: name,
    content: [
      html("div", { class: "heading" }, html("h1", {}, name)),
      card("Why", false, subjects.length > 0 ? tree(subjects) : empty("No release, component or cluster has that name.")),
    ],
  };
}

/** @type {(statements: Statement[]) => Element} */
export const tree = (statements) => html("ul", { class: "tree" }, statements.map((statement) => html("li", {},
  html("div", {}, icon(statement.tone), html("span", {},
    statement.name && [muted(statement.kind), " ", subjectLink(statement.kind ?? "", statement.name), ": "],
    statement.message, " ", statement.reason && html("span", { class: `badge ${statement.tone}` }, statement.reason))),
  statement.because && tree(statement.because))));
