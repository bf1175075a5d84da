// One rollout: its waves, a tile for each cluster, and what it waits for.

import { ask } from "../api.js";
import { html } from "../dom.js";
import {
  badge, count, empty, firstOf, muted, notice, pathOf, releaseLink, stateBadge, tile, toneOf, whyLink,
} from "../parts.js";
import { phaseBadge, progress } from "./rollouts.js";

/** Past this many clusters in a wave, those in the same state share a tile. */
const MOST_TILES = 48;
const NAMES_IN_A_GROUP = 6;
const STATES = ["Failed", "Blocked", "Upgrading", "Checking", "AwaitingChange", "Waiting", "Done", "Skipped"];

/** @type {View} */
export async function rolloutView(params) {
  const name = params.get("name") ?? "";
  const rollout = await ask("rollout", { name });
  const waveNames = new Set(rollout.waves.map((wave) => wave.name));
  const byWave = Map.groupBy(rollout.clusters, ({ wave = "" }) => (waveNames.has(wave) ? wave : ""));
  const others = byWave.get("");
  return {
    title: name,
    content: [
      html("div", { class: "heading" }, html("h1", {}, name), phaseBadge(rollout),
        html("span", {}, muted("to "), releaseLink(rollout.release)), whyLink(name, "Explain")),
      html("div", { id: "now" },
        rollout.outdated && notice("unknown", "The operator has not yet seen the present spec of this rollout."),
        rollout.reason && notice(toneOf(rollout.phase), html("strong", {}, rollout.reason), " ", rollout.message)),
      html("dl", { class: "tiles" },
        tile("Done", rollout.done, `of ${count(rollout.total - rollout.skipped, "cluster")}`),
        tile("Under way", rollout.inProgress, rollout.wave && `in wave ${rollout.wave}`),
        tile("Waiting", rollout.waiting, rollout.skipped > 0 && `and ${rollout.skipped} skipped`),
        tile("Failed", rollout.failed, "")),
      rollout.waves.map((wave) => waveCard(wave, byWave.get(wave.name) ?? [], params)),
      others && section("no-wave", "In no wave", false, clusterTiles("", others, 0, params)),
    ],
  };
}

/** @type {(id: string, title: string, aside: Content, content: Content) => Element} */
const section = (id, title, aside, content) =>
  html("section", { class: "card", id },
    html("header", {}, html("h2", {}, title), html("div", { class: "controls" }, aside)), content);

/** @type {(wave: Wave, clusters: RolloutCluster[], params: URLSearchParams) => Element} */
function waveCard(wave, clusters, params) {
  // The operator only counts the clusters past the first thousand that are done.
  const unnamed = Math.max(0, wave.done - clusters.filter((cluster) => cluster.state === "Done").length);
  const soak = wave.soakUntil && muted(`soaks until ${new Date(wave.soakUntil).toLocaleString()}`);
  return section(`wave-${wave.name}`, `Wave ${wave.name}`, [soak, progress(wave), turnBadge(wave.state)],
    clusters.length + unnamed === 0 ? empty("It has no clusters.") : clusterTiles(wave.name, clusters, unnamed, params));
}

/**
 * What only waits for its turn is drawn quietly.
 * @param {string} state
 */
const toneOfTurn = (state) => (state === "Waiting" || state === "Pending" ? "info" : toneOf(state));

/** @param {string} state */
const turnBadge = (state) => badge(toneOfTurn(state), state);

/** @type {(wave: string, clusters: RolloutCluster[], unnamed: number, params: URLSearchParams) => Element} */
function clusterTiles(wave, clusters, unnamed, params) {
  const inOrder = clusters.toSorted((a, b) => STATES.indexOf(a.state) - STATES.indexOf(b.state));
  const groups = Map.groupBy(inOrder, ({ state, reason, from, to }) => [wave, state, reason, from, to].join("-"));
  return html("ul", { class: "clusters" },
    clusters.length <= MOST_TILES
      ? clusters.map(clusterTile)
      : [...groups].map(([id, members]) => groupTile(id, members, params)),
    unnamed > 0 && html("li", { class: "good" },
      html("div", {}, html("strong", {}, count(unnamed, "more cluster")), stateBadge("Done"))));
}

/** @param {RolloutCluster} cluster */
const clusterTile = (cluster) => html("li", { id: `cluster-${pathOf(cluster)}`, class: toneOfTurn(cluster.state) },
  html("div", {}, whyLink(pathOf(cluster)), turnBadge(cluster.state)), hop(cluster), cause(cluster.reason, cluster.message));

/** @type {(id: string, members: RolloutCluster[], params: URLSearchParams) => Element} */
function groupTile(id, members, params) {
  const [first] = members, [shown, more] = firstOf(params, id, members, NAMES_IN_A_GROUP);
  const sharedMessage = members.every((member) => member.message === first.message) ? first.message : "";
  return html("li", { id, class: `group ${toneOfTurn(first.state)}` },
    html("div", {}, html("strong", {}, count(members.length, "cluster")), turnBadge(first.state)),
    hop(first), cause(first.reason, sharedMessage),
    html("p", { class: "inline" }, shown.map((member) => whyLink(pathOf(member))), more));
}

/** @param {RolloutCluster} cluster */
const hop = ({ from, to }) => from && to && html("p", { class: "message" }, `${from} → ${to}`);

/** @type {(reason?: string, message?: string) => Content} */
const cause = (reason, message) => (reason || message) &&
  html("p", { class: "message" }, [reason, message].filter(Boolean).join(": "));
