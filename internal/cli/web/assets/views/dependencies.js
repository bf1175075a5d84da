// A release as the nodes of a graph.

import { toneOf } from "../parts.js";
import { href } from "../route.js";

/** @param {Component} component */
export function componentState(component) {
  if (!component.deployed) return "Not deployed";
  return component.reason === "Dormant" ? "Dormant" : component.state;
}

/**
 * The order of a deployment: gates, the components that are deployed or waited for, and gates again.
 * @type {(release: Release) => GraphNode[]}
 */
export function deploymentNodes({ name, components, gates }) {
  const deployed = components.filter((component) => component.deployed);
  const needed = new Set(deployed.flatMap((component) => component.dependsOn));
  const shown = components.filter((component) => component.deployed || needed.has(component.name));
  const pre = gates.filter((gate) => gate.gate === "PreDeploy").map((gate) => gateNode(gate, []));
  const nodes = shown.map((component) => {
    const status = componentState(component), after = idsOf(component.dependsOn, shown);
    return {
      id: idOf(component), title: component.name, detail: component.version, status, tone: toneOf(status),
      href: component.deployed ? href("why", { name: component.object, release: name }) : undefined,
      after: after.length === 0 && component.deployed ? pre.map((gate) => gate.id) : after,
    };
  });
  const last = deployed.filter((component) => !needed.has(component.name)).map(idOf);
  const post = gates.filter((gate) => gate.gate === "PostDeploy").map((gate) => gateNode(gate, last));
  return withOutsiders([...pre, ...nodes, ...post], "bad");
}

/** @type {(release: Release) => GraphNode[]} */
export function appNodes({ apps }) {
  const needed = new Set(apps.flatMap((app) => app.dependsOn));
  return withOutsiders(apps.filter((app) => app.dependsOn.length > 0 || needed.has(app.name)).map((app) => ({
    id: idOf(app), title: app.name, detail: app.version, status: "", tone: "info",
    href: href("search", { name: app.name }), after: idsOf(app.dependsOn, apps),
  })), "info");
}

/** @param {Entry} entry */
const idOf = (entry) => `${entry.name} ${entry.version}`;

/** @type {(names: string[], entries: Entry[]) => string[]} */
const idsOf = (names, entries) => names.flatMap((name) => {
  const listed = entries.filter((entry) => entry.name === name);
  return listed.length > 0 ? listed.map(idOf) : [name];
});

/** @type {(gate: Gate, after: string[]) => GraphNode} */
const gateNode = (gate, after) =>
  ({ id: `gate ${gate.job}`, title: gate.job, detail: gate.gate, status: gate.phase, tone: toneOf(gate.phase), after });

/** @type {(nodes: GraphNode[], tone: Tone) => GraphNode[]} */
function withOutsiders(nodes, tone) {
  const outsiders = new Set(nodes.flatMap((node) => node.after));
  nodes.forEach((node) => outsiders.delete(node.id));
  return [...nodes, ...[...outsiders].map((id) => ({ id, title: id, detail: "", status: "not in this release", tone, outside: true, after: [] }))];
}
