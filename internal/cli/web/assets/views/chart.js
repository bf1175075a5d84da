// Clusters for each release: one row of bars for each provider, oldest first.

import { html } from "../dom.js";
import { count, empty, icon, lifecycle, toneOf } from "../parts.js";
import { href } from "../route.js";

/** Past this many bars there is no room to name each. */
const ROOMY = 14;

/** @type {(releases: Summary[]) => Content} */
export function chart(releases) {
  if (releases.length === 0) return empty("There are no releases yet.");
  const tallest = Math.max(1, ...releases.map((release) => release.clusters));
  const providers = [...Map.groupBy(releases, (release) => release.provider)];
  return html("div", { class: "charts" }, providers.map(([provider, members]) =>
    html("div", { class: `chart ${releases.length > ROOMY ? "dense" : ""}`, style: `flex-grow: ${members.length}; --bars: ${members.length}` },
      html("div", { class: "bars", role: "group", "aria-label": `Releases ${provider}; the arrow keys move between them` },
        members.map((release, i) => bar(release, tallest, i, releases.length > ROOMY ? tick(members, i) : release.name))),
      providers.length > 1 && html("h3", {}, provider || "no provider"),
    )), releases.length > ROOMY && html("span", { class: "scale", "aria-hidden": "true" }, count(tallest, "cluster")));
}

/** @type {(releases: Summary[]) => Content} */
export const legend = (releases) => [...new Set(releases.map((release) => release.state))].sort().map(lifecycle);

/**
 * Names the first release of each major version that has room for a label.
 * @type {(releases: Summary[], i: number) => string}
 */
function tick(releases, i) {
  const major = (/** @type {number} */ at) => releases[at]?.version.split(".")[0];
  return major(i) !== major(i - 1) && major(i) === major(i + Math.floor(releases.length / 60)) ? major(i) ?? "" : "";
}

/** @type {(release: Summary, tallest: number, index: number, label: string) => Element} */
function bar(release, tallest, index, label) {
  const tone = toneOf(release.readiness);
  const spoken = `${release.name}: ${count(release.clusters, "cluster")}, ${release.state}, ${release.readiness}`;
  return html("a", { class: "bar", href: href("release", { name: release.name }), tabindex: index === 0 ? 0 : -1, "aria-label": spoken },
    html("span", { class: "value" }, tone !== "good" && tone !== "info" && icon(tone), html("b", {}, release.clusters)),
    html("i", { class: `swatch ${release.state}${release.clusters === 0 ? " vacant" : ""}`, style: `--share: ${release.clusters / tallest}` }),
    html("span", { class: "tick" }, label),
    html("span", { class: "readout" }, spoken));
}
