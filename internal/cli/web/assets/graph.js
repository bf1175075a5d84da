// Draws a dependency graph from left to right: what must come first is on the left.

import { html, svg } from "./dom.js";
import { SHAPES } from "./parts.js";

const WIDTH = 228, HEIGHT = 54, COLUMN = WIDTH + 60, ROW = HEIGHT + 14, MARGIN = 4, LOOSE_PER_ROW = 4;

/** @typedef {{x: number, y: number}} Point */

/** @type {(label: string, nodes: GraphNode[]) => Element} */
export function graph(label, nodes) {
  const places = layOut(nodes);
  const width = Math.max(...[...places.values()].map(({ x }) => x)) + WIDTH + MARGIN;
  const height = Math.max(...[...places.values()].map(({ y }) => y)) + HEIGHT + MARGIN;
  return html("div", { class: "scroll graph" }, svg("svg", { width, height, role: "group", "aria-label": label },
    nodes.map((node) => node.after.map((id) => edge(places.get(id), places.get(node.id)))),
    nodes.map((node) => box(node, places.get(node.id)))));
}

/** @type {(nodes: GraphNode[]) => Map<string, Point>} */
function layOut(nodes) {
  const needed = new Set(nodes.flatMap((node) => node.after));
  const { linked = [], loose = [] } = Object.groupBy(nodes, (node) => (node.after.length > 0 || needed.has(node.id) ? "linked" : "loose"));
  const depth = depths(linked);
  /** @type {Map<string, Point>} */
  const places = new Map();
  let bottom = MARGIN;
  for (const [column, members] of [...Map.groupBy(linked, (node) => depth.get(node.id) ?? 0)].sort(([a], [b]) => a - b)) {
    // Each node sits level with what it waits for, where there is room, which keeps edges short.
    const level = (/** @type {GraphNode} */ node) => Math.max(MARGIN, ...node.after.map((id) => places.get(id)?.y ?? 0));
    let y = MARGIN;
    for (const node of members.toSorted((a, b) => level(a) - level(b))) {
      y = Math.max(y, level(node));
      places.set(node.id, { x: MARGIN + column * COLUMN, y });
      y += ROW;
    }
    bottom = Math.max(bottom, y);
  }
  loose.forEach((node, i) => places.set(node.id, { x: MARGIN + (i % LOOSE_PER_ROW) * COLUMN, y: bottom + Math.floor(i / LOOSE_PER_ROW) * ROW }));
  return places;
}

/** @type {(nodes: GraphNode[]) => Map<string, number>} */
function depths(nodes) {
  const after = new Map(nodes.map((node) => [node.id, node.after]));
  /** @type {Map<string, number>} */
  const depth = new Map();
  /** @type {(id: string) => number} */
  const visit = (id) => {
    if (!depth.has(id)) {
      depth.set(id, -1); // A cycle stops here.
      depth.set(id, 1 + Math.max(-1, ...(after.get(id) ?? []).map(visit)));
    }
    return depth.get(id) ?? 0;
  };
  nodes.forEach((node) => visit(node.id));
  return depth;
}

/** @type {(from: Point | undefined, to: Point | undefined) => Content} */
function edge(from, to) {
  if (!from || !to) return false;
  const x1 = from.x + WIDTH, y1 = from.y + HEIGHT / 2, x2 = to.x, y2 = to.y + HEIGHT / 2;
  return svg("path", { class: "edge", d: `M${x1} ${y1}C${x1 + 36} ${y1} ${x2 - 42} ${y2} ${x2 - 6} ${y2}H${x2}m-6 -4l6 4l-6 4` });
}

/** @type {(node: GraphNode, place: Point | undefined) => Content} */
function box(node, place) {
  const spoken = `${node.title} ${node.detail}: ${node.status}${node.after.length > 0 ? `, after ${node.after.join(", ")}` : ""}`;
  return place && svg(node.href ? "a" : "g",
    { href: node.href, class: `node ${node.tone}${node.outside ? " outside" : ""}`, transform: `translate(${place.x} ${place.y})`, "aria-label": spoken },
    svg("title", {}, spoken),
    svg("rect", { width: WIDTH, height: HEIGHT, rx: 8 }),
    svg("path", { class: "icon", d: SHAPES[node.tone], transform: "translate(11 10)" }),
    svg("foreignObject", { x: 34, y: 8, width: WIDTH - 42, height: HEIGHT - 12 },
      html("strong", {}, node.title), html("span", {}, [node.status, node.detail].filter(Boolean).join(" · "))));
}
