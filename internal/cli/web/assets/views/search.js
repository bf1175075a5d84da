// The releases that list an app or component, as `release-operator find` answers it.

import { ask } from "../api.js";
import { html } from "../dom.js";
import { badge, card, code, count, empty, field, firstOf, holderLink, lifecycle, muted, notice, releaseLink, searchLink, table } from "../parts.js";
import { tree } from "./why.js";

const CLUSTERS_IN_A_ROW = 4;

/** @type {View} */
export async function searchView(params) {
  const name = params.get("name") ?? "", version = params.get("version") ?? "";
  // A half-typed range must not hide the input fields.
  const found = await results(name.trim(), version.trim(), params).catch((/** @type {Error} */ error) => notice("unknown", error.message));
  return {
    title: `Search ${name}`,
    content: [
      html("div", { class: "heading" }, html("h1", {}, "Who runs it?")),
      html("div", { class: "query" }, field("name", name, "App or component, such as cilium"), field("version", version, "Versions, such as < 1.4")),
      html("div", { id: "results" }, found),
    ],
  };
}

/** @type {(name: string, version: string, params: URLSearchParams) => Promise<Content>} */
async function results(name, version, params) {
  const index = await ask("index");
  if (!name) return names("Apps and components", index.entries.map(searchLink));
  const search = await ask("find", { name, version });
  const similar = search.similar.length > 0 && names("Similar names", search.similar.map(searchLink));
  if (search.matches.length > 0) return [matches(search, params), similar];

  const isEntry = index.entries.includes(name);
  const { subjects } = isEntry ? { subjects: [] } : await ask("why", { name });
  const releases = index.releases.filter((release) => release.includes(name));
  return [
    subjects.length > 0 && card("Found", false, tree(subjects)),
    releases.length > 0 && names("Releases", releases.map(releaseLink)),
    similar,
    subjects.length + releases.length === 0 && (isEntry || !similar) && empty(`No release carries ${name} ${version}`.trim(), "."),
  ];
}

/** @type {(title: string, links: Element[]) => Element} */
const names = (title, links) => card(title, false, html("div", { class: "chips" }, links));

/** @type {(search: Answers["find"], params: URLSearchParams) => Content} */
function matches(search, params) {
  const usedFirst = search.matches.toReversed().sort((a, b) => Number(b.clusters.length > 0) - Number(a.clusters.length > 0));
  const [shown, more] = firstOf(params, "matches", usedFirst, 200);
  const releases = new Set(search.matches.map((match) => match.release).filter(Boolean));
  return [
    search.orphans > 0 && notice("unknown", `Not counted: ${count(search.orphans, "cluster")} whose release does not exist.`),
    card("Matches", html("strong", {}, `${count(search.clusters, "cluster")}, ${count(releases.size, "release")}`),
      table(["Release", "State", "Version", "Clusters", "Running it"], shown.map((match) => matchRow(match, params))), more),
  ];
}

/** @type {(match: Match, params: URLSearchParams) => Content[]} */
function matchRow(match, params) {
  const [shown, more] = firstOf(params, `on-${match.release}`, match.clusters, CLUSTERS_IN_A_ROW);
  const runs = match.runningVersions?.join(" or ") ?? match.version;
  return [
    match.state ? releaseLink(match.release) : match.release || muted("none"), match.state && lifecycle(match.state),
    [code(runs), runs !== match.version && muted(`lists ${match.version}`),
      match.upstream && muted(`upstream ${match.upstream}`), match.kept && badge("waiting", `Kept: ${match.kept}`)],
    match.clusters.length || muted("0"), html("div", { class: "inline" }, shown.map(holderLink), more),
  ];
}
