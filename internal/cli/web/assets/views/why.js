// The chain of reasons, as `release-operator why` answers it.

import { ask } from "../api.js";
import { html } from "../dom.js";
import { badge, card, empty, icon, muted, notice, releaseLink, subjectLink, toneOf } from "../parts.js";
import { componentState } from "./dependencies.js";

/** @type {View} */
export async function whyView(params) {
  const name = params.get("name") ?? "", release = params.get("release");
  const [{ subjects, doubts }, own] = await Promise.all([ask("why", { name }), release ? stateIn(release, name) : undefined]);
  const none = doubts.length > 0 ? "Nothing that can be read has that name." : "No release, component or cluster has that name.";
  return {
    title: name,
    content: [
      html("div", { class: "heading" }, html("h1", {}, name)),
      html("div", { id: "in-release" }, own),
      card("Why", false, subjects.length > 0 ? tree(subjects, params) : empty(none)),
    ],
  };
}

/**
 * A component's state in the release that the reader came from. The tree names only the first few releases that share a state.
 * @type {(name: string, object: string) => Promise<Content>}
 */
const stateIn = (name, object) => ask("release", { name }).then(
  ({ components }) => components.filter((component) => component.object === object).map((component) => {
    const state = componentState(component), tone = toneOf(state);
    return notice(tone, html("strong", {}, "For release ", releaseLink(name), ` it is ${state}`), component.message && `: ${component.message}`, " ",
      component.reason && component.reason !== state && badge(tone, component.reason));
  }),
  (/** @type {Error} */ error) => notice("unknown", error.message));

/**
 * path names the statements above these, and so gives each "and 3 others" a setting of its own.
 * @type {(statements: Statement[], params: URLSearchParams, path?: string) => Element}
 */
export function tree(statements, params, path = "rest") {
  const shown = statements.flatMap((statement) => (statement.rest && params.has(path) ? statement.rest : statement));
  return html("ul", { class: "tree" }, shown.map((statement) => {
    const key = statement.name ?? statement.reason ?? "line";
    return html("li", { "data-key": key },
      html("div", {}, icon(statement.tone), statement.rest ? html("button", { class: "more", "data-param": path, value: "all" }, statement.message) : line(statement)),
      statement.because && tree(statement.because, params, `${path}-${key}`));
  }));
}

/** @param {Statement} statement */
const line = ({ kind = "", name, message, reason, tone }) => html("span", {},
  name && [muted(kind), " ", subjectLink(kind, name), ": "], message, " ", reason && html("span", { class: `badge ${tone}` }, reason));
