// Where the nodes and wires of a graph go.
import { Graph as Dagre, layout as runDagre, type EdgeLabel, type GraphLabel, type NodeLabel, type Point } from "@dagrejs/dagre";
import type { Graph, GraphNode, GraphWire } from "../../protocol";

export type Direction = "TB" | "LR";

/** A rectangle by its top left corner. */
export interface Box extends Point {
  width: number;
  height: number;
}

export interface Card {
  id: string;
  /** Absent where a wire names a node that does not exist. */
  node?: GraphNode;
  name: string;
  detail: string;
  /** The entry labels, or "" if the node is no entry point. */
  entry: string;
}

/** The wires from one node to another. They share one line, with a row of text for each. */
export interface Bundle {
  from: string;
  to: string;
  rows: { wire: GraphWire; text: string }[];
}

export interface Layout {
  width: number;
  height: number;
  cards: Box[];
  bundles: { points: Point[]; label: Box }[];
}

export const cardHeight = 42;
export const entryHeight = 18;
export const rowHeight = 15;
const fonts = { name: "600 13px", detail: "11px", entry: "600 11px", wire: "11px" };

const ruler = new OffscreenCanvas(1, 1).getContext("2d");

function textWidth(text: string, font: string): number {
  if (!ruler) return 0;
  ruler.font = `${font} ${getComputedStyle(document.body).fontFamily}`;
  return Math.ceil(ruler.measureText(text).width);
}

function shorten(text: string, length = 30): string {
  return text.length > length ? `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…` : text;
}

export function cardsOf({ nodes, wires }: Graph): Card[] {
  const entryCounts = new Map<string, number>();
  for (const { label } of nodes.flatMap((node) => node.entries)) entryCounts.set(label, (entryCounts.get(label) ?? 0) + 1);
  const cards = new Map<string, Card>();
  for (const node of nodes) {
    const labels = node.entries.map(({ label, order }) => (entryCounts.get(label) === 1 ? label : `${label} #${order}`));
    cards.set(node.id, {
      id: node.id,
      node,
      name: shorten(node.title || node.id),
      detail: shorten(node.type),
      entry: labels.length > 0 ? shorten(`▶ ${labels.join(", ")}`, 40) : "",
    });
  }
  for (const id of wires.flatMap(({ from, to }) => [from, to])) {
    if (!cards.has(id)) cards.set(id, { id, name: shorten(id), detail: "no such node", entry: "" });
  }
  return [...cards.values()];
}

export function bundlesOf({ wires }: Graph): Bundle[] {
  const bundles = new Map<string, Bundle>();
  for (const wire of wires) {
    const key = JSON.stringify([wire.from, wire.to]);
    const bundle = bundles.get(key) ?? { from: wire.from, to: wire.to, rows: [] };
    bundles.set(key, bundle);
    bundle.rows.push({ wire, text: wireText(wire) });
  }
  return [...bundles.values()];
}

function wireText({ out = "", in: into = "", optional, constant }: GraphWire): string {
  let ports = `${shorten(out, 18)} → ${shorten(into, 18)}`.trim();
  if (out === "*" && !into) ports = "* (all)";
  else if (out === into && out !== "*") ports = shorten(out, 24) || "(wakes)";
  return `${ports}${optional ? " (optional)" : ""}${constant ? " (constant)" : ""}`;
}

let last: { shape: string; layout: Layout } | undefined;

/** Lays the graph out, unless only things that take no room have changed since the last call. */
export function layOut(cards: Card[], bundles: Bundle[], direction: Direction): Layout {
  const cardSizes = cards.map((card) => ({
    width: Math.max(56, textWidth(card.name, fonts.name), textWidth(card.detail, fonts.detail), textWidth(card.entry, fonts.entry)) + 24,
    height: cardHeight + (card.entry ? entryHeight : 0),
  }));
  // Dagre keeps nodes in plain objects, so it gets numbers in place of ids such as "__proto__".
  const names = new Map(cards.map(({ id }, i) => [id, `n${i}`]));
  const edges = bundles.map(({ from, to, rows }) => ({
    v: names.get(from) ?? "",
    w: names.get(to) ?? "",
    width: Math.max(...rows.map(({ text }) => textWidth(text, fonts.wire))) + 8,
    height: rows.length * rowHeight,
  }));
  const shape = JSON.stringify([direction, cardSizes, edges]);
  if (last?.shape === shape) return last.layout;

  const dagre = new Dagre<GraphLabel, NodeLabel, EdgeLabel>();
  dagre.setGraph({ rankdir: direction, nodesep: 24, edgesep: 14, ranksep: 36, marginx: 16, marginy: 16 });
  cardSizes.forEach((size, i) => dagre.setNode(`n${i}`, size));
  for (const { v, w, width, height } of edges) dagre.setEdge(v, w, { width, height, labelpos: "c" });
  runDagre(dagre);

  const { width = 0, height = 0 } = dagre.graph();
  const layout = {
    width,
    height,
    cards: cards.map((_, i) => boxAround(dagre.node(`n${i}`))),
    bundles: edges.map(({ v, w }) => {
      const edge = dagre.edge(v, w);
      return { points: v === w ? selfLoop(dagre.node(v), edge, direction) : (edge.points ?? []), label: boxAround(edge) };
    }),
  };
  last = { shape, layout };
  return layout;
}

/** A loop from a node through its label and back. Dagre leaves room for one, but its points do not touch the node. */
function selfLoop({ x = 0, y = 0, width, height }: NodeLabel, label: Partial<Point>, direction: Direction): Point[] {
  return [-10, -26, 26, 10].map((offset) => {
    const atNode = Math.abs(offset) === 10;
    return direction === "TB" ? { x: atNode ? x + width / 2 : (label.x ?? 0), y: y + offset } : { x: x + offset, y: atNode ? y + height / 2 : (label.y ?? 0) };
  });
}

function boxAround({ x = 0, y = 0, width = 0, height = 0 }: Partial<Box>): Box {
  return { x: x - width / 2, y: y - height / 2, width, height };
}
