// Where the nodes and wires of a graph go.
import { Graph as Dagre, layout as runDagre, type EdgeLabel, type GraphLabel, type NodeLabel, type Point } from "@dagrejs/dagre";
import type { Callee, Graph, GraphNode, GraphWire } from "../../protocol";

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
  /** The lines below the name: the id where the name is a title, the type, and what the node calls. */
  details: { text: string; callee?: Callee }[];
  /** The entry labels, or "" if the node is no entry point. */
  entry: string;
}

/** The wires from one node to another. They share one line, with a row of text for each. */
export interface Bundle {
  from: string;
  to: string;
  rows: { wire: GraphWire; text: string }[];
}

export interface Style {
  direction: Direction;
  /** Whether each wire has a row that names its ports. Without them the graph is far smaller. */
  ports: boolean;
}

export interface Layout {
  width: number;
  height: number;
  cards: Box[];
  bundles: { points: Point[]; label: Box }[];
}

export const nameHeight = 24;
export const detailHeight = 13;
export const entryHeight = 18;
export const rowHeight = 15;
const maxCallees = 4;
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

/** Shortens a path or a URL, whose end says most. */
function keepEnd(text: string, length = 32): string {
  return text.length > length ? `…${text.slice(1 - length).replace(/^[\udc00-\udfff]/, "")}` : text;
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
      details: detailsOf(node),
      entry: labels.length > 0 ? shorten(`▶ ${labels.join(", ")}`, 40) : "",
    });
  }
  for (const id of wires.flatMap(({ from, to }) => [from, to])) {
    if (!cards.has(id)) cards.set(id, { id, name: shorten(id), details: [{ text: "no such node" }], entry: "" });
  }
  return [...cards.values()];
}

function detailsOf({ id, title, type, calls = [] }: GraphNode): Card["details"] {
  const texts = title && title !== id ? [id] : [];
  // Breadboard's editor makes ids such as "input-4f2a", which say the type already.
  if (!id.startsWith(`${type}-`) && !calls[0]?.name.startsWith(type)) texts.push(type);
  const unlisted = calls.length - maxCallees;
  return [
    ...texts.map((text) => ({ text: shorten(text) })),
    ...calls.slice(0, maxCallees).map((callee) => ({ text: `↳ ${keepEnd(callee.name)}`, callee })),
    ...(unlisted > 0 ? [{ text: `and ${unlisted} more` }] : []),
  ];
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

/** The latest layouts, by all that decides them. There is room for one of each style. */
const recent = new Map<string, Layout>();
const maxRecent = 4;

/** Lays the graph out, unless only things that take no room have changed since a recent call. */
export function layOut(cards: Card[], bundles: Bundle[], { direction, ports }: Style): Layout {
  const cardSizes = cards.map((card) => ({
    width: Math.max(56, textWidth(card.name, fonts.name), textWidth(card.entry, fonts.entry), ...card.details.map(({ text }) => textWidth(text, fonts.detail))) + 16,
    height: nameHeight + card.details.length * detailHeight + (card.entry ? entryHeight : 0),
  }));
  // Dagre keeps nodes in plain objects, so it gets numbers in place of ids such as "__proto__".
  const names = new Map(cards.map(({ id }, i) => [id, `n${i}`]));
  const edges = bundles.map(({ from, to, rows }) => ({
    v: names.get(from) ?? "",
    w: names.get(to) ?? "",
    width: ports ? Math.max(...rows.map(({ text }) => textWidth(text, fonts.wire))) + 8 : 1,
    height: ports ? rows.length * rowHeight : 1,
  }));
  const shape = JSON.stringify([direction, cardSizes, edges]);
  const known = recent.get(shape);
  if (known) return known;

  const dagre = new Dagre<GraphLabel, NodeLabel, EdgeLabel>();
  dagre.setGraph({ rankdir: direction, marginx: 12, marginy: 12, ...(ports ? { nodesep: 24, edgesep: 14, ranksep: 36 } : { nodesep: 12, edgesep: 8, ranksep: 20 }) });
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
  recent.set(shape, layout);
  for (const old of [...recent.keys()].slice(0, -maxRecent)) recent.delete(old);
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
