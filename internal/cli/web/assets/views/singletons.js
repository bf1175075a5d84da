// The version that each singleton runs, who asks for which, and who holds one back.

import { html } from "../dom.js";
import { badge, card, code, count, firstOf, holderLink, muted, releaseLink, table, whyLink } from "../parts.js";

const NAMES_IN_A_ROW = 4;

/** @type {Record<string, Tone>} */
const TONES = { Running: "good", Progressing: "waiting", Waiting: "waiting", Failed: "bad", HeldBack: "bad" };

/** @type {(all: Singleton[], params: URLSearchParams) => Content} */
export function singletons(all, params) {
  const troubleFirst = all.toSorted((a, b) => Number(isSettled(a)) - Number(isSettled(b)));
  const [shown, more] = firstOf(params, "singletons", troubleFirst, 8);
  return all.length > 0 && card("Singletons", muted(count(all.length, "component"), ", upgraded in place"),
    table(["Component", "Runs", "Asked for", "By", "State"], shown.flatMap((singleton) => rows(singleton, params))), more);
}

/** @param {Singleton} singleton */
const isSettled = ({ requests }) => requests.every(({ state }) => (TONES[state] ?? "good") === "good");

/**
 * One row for each version that runs or may yet run. The first also names the singleton.
 * @type {(singleton: Singleton, params: URLSearchParams) => Content[][]}
 */
function rows({ name, runningVersion, requests }, params) {
  const head = [whyLink(name), runningVersion ? code(runningVersion) : muted("none is ready")];
  const open = requests.filter((request) => request.state !== "Superseded");
  if (open.length === 0) return [[...head, muted("–"), muted("–"), muted("No release asks for this version or a higher one.")]];
  return open.map((request, i) => [...(i === 0 ? head : ["", ""]), ...requestCells(`${name}-${request.version}`, request, params)]);
}

/** @type {(id: string, request: VersionRequest, params: URLSearchParams) => Content[]} */
function requestCells(id, { version, releases, state, message, heldBackBy }, params) {
  const [askers, moreAskers] = firstOf(params, `by-${id}`, releases, NAMES_IN_A_ROW);
  const [dependents, moreDependents] = firstOf(params, `back-${id}`, heldBackBy, NAMES_IN_A_ROW);
  return [
    code(version), html("div", { class: "inline" }, askers.map(releaseLink), moreAskers),
    [badge(TONES[state] ?? "info", state), html("div", { class: "message" }, message),
      dependents.map((dependent) => dependentLine(dependent, params)), html("div", { class: "inline" }, moreDependents)],
  ];
}

/** @type {(dependent: Dependent, params: URLSearchParams) => Element} */
function dependentLine({ release, tolerates, holders }, params) {
  const [shown, more] = firstOf(params, `on-${release}`, holders, NAMES_IN_A_ROW);
  return html("div", { class: "inline dependent" },
    html("span", {}, releaseLink(release), muted(" only tolerates "), code(tolerates), muted(", and is held by")), shown.map(holderLink), more);
}
