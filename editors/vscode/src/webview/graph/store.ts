// What the page shows. It all follows from the graphs that the server sends, but for the selection and the places of nodes that have none in the text.
import type { Edge, Node } from "@xyflow/react";
import type { Position } from "vscode-languageclient";
import { create } from "zustand";
import type { NodeRun } from "../../messages";
import type { Graph, GraphNode, GraphWire, NodePort, Point } from "../../protocol";
import { cardId, describeWire, handleId, itemsOf, type Item, type Side } from "./cards";
import { save, saved } from "./host";
import { arrange, scaled, spreadFor, uncoverNotes, type Positions, type Rect } from "./layout";

export type FlowNode = Node<{ item: Item }>;
export type FlowEdge = Edge<{ wire: GraphWire; index: number }> & { data: { wire: GraphWire; index: number } };

interface State {
  version: number;
  graphs: Graph[];
  graph?: Graph;
  /** Counts the graphs that were shown. The view is fitted when it changes. */
  showing: number;
  nodes: FlowNode[];
  edges: FlowEdge[];
  /** What wires keep clear of. It does not follow a drag, so that only the dragged card's own wires are drawn again. */
  cardRects: Rect[];
  nodeRuns: NodeRun[];
  breakpoints: Position[];
  cursor?: Position;
  /** What is typed in the search box, in lower case. */
  sought: string;
  /** A click may yet become a double click, so the form must not open under the pointer. */
  isClicking?: boolean;
  /** The port from which a wire is being dragged. */
  dragged?: { side: Side; port?: NodePort };
}

export const useStore = create<State>(() => ({ version: 0, graphs: [], showing: 0, nodes: [], edges: [], cardRects: [], nodeRuns: [], breakpoints: [], sought: "" }));

const mostRememberedGraphs = 20;
let placed: Positions = new Map();
/** How many times further apart the nodes are drawn than the text has them. */
let spread = 1;

export function toText(point: Point): Point {
  return scaled(point, 1 / spread);
}

/** What a gesture has done that the text does not say yet: the nodes that it moved, and where its new nodes should go. */
export const pending: { moves: Positions; spot?: Point } = { moves: new Map() };

/** Names a graph by the ids of the nodes that hold it. Its pointer changes when a node is added above those. */
export function keyOf(graph: Graph, graphs: Graph[]): string {
  let key = graph.pointer;
  const holders = graphs.flatMap(({ nodes }) => nodes).filter(({ pointer }) => graph.pointer.startsWith(`${pointer}/`));
  for (const { pointer, id } of holders.sort((a, b) => b.pointer.length - a.pointer.length)) {
    key = `${pointer.slice(0, pointer.lastIndexOf("/"))}/${JSON.stringify(id)}${key.slice(pointer.length)}`;
  }
  return key;
}

/** Draws a graph of a file. If it is the one that is drawn already, the selection and the view stay. */
export function draw(uri: string, graph: Graph | undefined): void {
  const old = useStore.getState();
  const key = graph ? keyOf(graph, old.graphs) : "";
  const isSame = !!old.graph && uri === saved.uri && key === saved.key;
  const others = (saved.placed ?? []).filter((one) => one.uri !== uri || one.key !== key);
  const drawn = graph && !graph.tooLarge ? graph : undefined;
  const items = drawn ? itemsOf(drawn) : [];
  if (!isSame) {
    const remembered = saved.placed?.find((one) => !others.includes(one));
    placed = new Map(remembered?.positions);
    spread = remembered && placed.size > 0 ? remembered.spread : spreadFor(items);
    pending.moves.clear();
  }
  const before = new Map(isSame ? old.nodes.map((node) => [node.id, node]) : []);
  if (isSame) followRenames(items, old.nodes, before);
  const positions = arrange(items, drawn?.wires ?? [], placed, spread, pending.spot);
  uncoverNotes(items, positions);
  save({ uri, key, placed: [...others.slice(-mostRememberedGraphs), { uri, key, positions: [...placed], spread }] });

  const nodes = items.map((item): FlowNode => {
    const was = before.get(item.id);
    const position = pending.moves.get(item.id) ?? (was?.dragging ? was.position : positions.get(item.id)) ?? { x: 0, y: 0 };
    const { id, kind: type, width, height } = item;
    const ariaLabel = item.kind === "card" ? describeNode(item.nodeId, item.node) : item.comment.text;
    return { ...was, id, type, width, height, position, ariaLabel, data: { item }, zIndex: type === "note" ? -1 : 0 };
  });
  const keepsWires = isSame && old.edges.length === drawn?.wires.length;
  const edges = (drawn?.wires ?? []).map((wire, index): FlowEdge => {
    const ends = { source: cardId(wire.from), sourceHandle: handleId(wire.out ?? ""), target: cardId(wire.to), targetHandle: handleId(wire.in ?? "") };
    return { id: `wire:${index}`, type: "wire", ...ends, ariaLabel: describeWire(wire), data: { wire, index }, selected: keepsWires && old.edges[index]?.selected };
  });
  const cardRects = nodes.filter(({ type }) => type === "card").map(rectOf);
  useStore.setState({ graph, nodes, edges, cardRects, showing: old.showing + Number(!isSame) });
}

/** A new id in the place of one that is gone is that node, renamed. It keeps its position, and stays selected. */
function followRenames(items: Item[], old: FlowNode[], before: Map<string, FlowNode>): void {
  const isNode = (item: Item) => item.kind === "card" && !!item.node;
  const nodeIds = new Set(items.filter(isNode).map(({ id }) => id));
  items.forEach((item, index) => {
    const was = old[index];
    if (!was || !isNode(item) || !isNode(was.data.item) || nodeIds.has(was.id) || before.has(item.id)) return;
    placed.set(item.id, was.position);
    // While an id is being typed, its wires still name the old one. That card is put beside this one.
    if (items.some(({ id }) => id === was.id)) placed.delete(was.id);
    before.set(item.id, { ...was, measured: undefined });
  });
}

/** Puts the nodes that have no position in the text at these. */
export function place(positions: Positions): void {
  for (const [id, position] of positions) placed.set(id, position);
  draw(saved.uri ?? "", useStore.getState().graph);
}

function describeNode(id: string, node?: GraphNode): string {
  return `${node?.title ? `${node.title}: ` : ""}${id} (${node?.type ?? "no such node"})`;
}

export function select(ids: string[]): void {
  const mark = <T extends FlowNode | FlowEdge>(item: T): T => (!!item.selected === ids.includes(item.id) ? item : { ...item, selected: !item.selected });
  useStore.setState(({ nodes, edges }) => ({ nodes: nodes.map(mark), edges: edges.map(mark) }));
}

export function selectedNodes({ nodes } = useStore.getState()): GraphNode[] {
  return nodes.flatMap(({ selected, data: { item } }) => (selected && item.kind === "card" && item.node ? [item.node] : []));
}

export function selectedWires({ edges } = useStore.getState()): FlowEdge["data"][] {
  return edges.filter(({ selected }) => selected).map(({ data }) => data);
}

export function nodeNamed(id: string): GraphNode | undefined {
  return useStore.getState().graph?.nodes.find((node) => node.id === id);
}

export function rectOf({ position, data: { item } }: FlowNode): Rect {
  return { ...position, width: item.width, height: item.height };
}

export function rectOfNode(id: string): Rect | undefined {
  const found = useStore.getState().nodes.find((node) => node.id === cardId(id));
  return found && rectOf(found);
}

export function isSought({ id, title = "", type }: GraphNode, sought: string): boolean {
  return sought !== "" && [id, title, type].some((text) => text.toLowerCase().includes(sought));
}
