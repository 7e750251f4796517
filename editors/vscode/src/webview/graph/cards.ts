// What is drawn for each node and comment of a graph, and how large.
import type { Callee, Finding, Graph, GraphComment, GraphNode, NodePort, Point, Wire } from "../../protocol";

export type Side = "in" | "out";

/** `id` is the drawing's own, which is safe in a selector. `at` is the position in the text. */
interface Box {
  id: string;
  width: number;
  height: number;
  at?: Point;
}

export interface Card extends Box {
  kind: "card";
  nodeId: string;
  /** Absent where a wire names a node that does not exist. */
  node?: GraphNode;
  calls: Callee[];
  rows: Record<Side, NodePort[]>;
  /** The labels whose runs start here. `text` also has the order, where a label has several entry points. */
  entries: { label: string; text: string }[];
}

export interface Note extends Box {
  kind: "note";
  index: number;
  comment: GraphComment;
  lines: number;
}

export type Item = Card | Note;

// The stylesheet has the same sizes.
export const cardWidth = 176;
const headerHeight = 38;
const rowHeight = 18;
const noteLineHeight = 15;
/** The tab of an entry point stands this far above its card. */
export const tabHeight = 18;

const mostCalls = 3;
/** Further ports get a row only once they are wired. */
const mostUnwiredRows = 6;
const noteLineLength = 24;
const mostNoteLines = 6;

/** React Flow puts ids into selectors as they are. */
function escaped(name: string): string {
  return name.replace(/[^\w-]/g, (character) => `%${character.charCodeAt(0)};`);
}

export function cardId(nodeId: string): string {
  return `node:${escaped(nodeId)}`;
}

/** The port "" is the card's header, where wires end that name no port. Without a port, it is the handle that asks for one. */
export function handleId(port?: string): string {
  return port === undefined ? "more" : `port:${escaped(port)}`;
}

export function portOfHandle(id: string): string | undefined {
  return id === "more" ? undefined : id.slice("port:".length).replace(/%(\d+);/g, (_, code: string) => String.fromCharCode(Number(code)));
}

export function itemsOf({ nodes, wires, comments = [] }: Graph): Item[] {
  const entryCounts = Map.groupBy(nodes.flatMap((node) => node.entries), ({ label }) => label);
  const wiresFrom = Map.groupBy(wires, (wire) => wire.from);
  const wiresTo = Map.groupBy(wires, (wire) => wire.to);
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const cards = [...new Set([...byId.keys(), ...wiresFrom.keys(), ...wiresTo.keys()])].map((nodeId): Card => {
    const node = byId.get(nodeId);
    const calls = node?.calls?.slice(0, mostCalls) ?? [];
    const rows = {
      in: rowsOf(node?.ports?.inputs ?? [], wiresTo.get(nodeId)?.map((wire) => wire.in), (port) => !!port.wanted),
      out: rowsOf(node?.ports?.outputs ?? [], wiresFrom.get(nodeId)?.map((wire) => wire.out), () => true),
    };
    const entries = (node?.entries ?? []).map(({ label, order }) => ({ label, text: entryCounts.get(label)?.length === 1 ? label : `${label} #${order}` }));
    const height = headerHeight + (calls.length + rows.in.length + rows.out.length + 1) * rowHeight;
    return { kind: "card", id: cardId(nodeId), nodeId, node, calls, rows, entries, at: node?.at, width: cardWidth, height };
  });
  const notes = comments.map((comment, index): Note => {
    const needed = comment.text.trimEnd().split("\n").reduce((count, line) => count + (Math.ceil(line.length / noteLineLength) || 1), 0);
    const lines = Math.min(needed, mostNoteLines);
    return { kind: "note", id: `note:${index}`, index, comment, lines, at: comment.at, width: cardWidth, height: (lines + 1) * noteLineHeight };
  });
  return [...cards, ...notes];
}

function rowsOf(ports: NodePort[], wired: (string | undefined)[] = [], isWanted: (port: NodePort) => boolean): NodePort[] {
  const wanted = ports.filter((port) => isWanted(port) && !wired.includes(port.name)).slice(0, mostUnwiredRows);
  const listed = ports.filter((port) => wanted.includes(port) || wired.includes(port.name));
  const rows = new Map([...listed, ...wired.map((name = "") => listed.find((port) => port.name === name) ?? unlistedPort(name))].map((port) => [port.name, port]));
  rows.delete("");
  return [...rows.values()];
}

export function unlistedPort(name: string): NodePort {
  if (name === "*") return { name, shape: "every port" };
  return name === "$error" ? { name, shape: "a failure", kinds: ["object"] } : { name, shape: "any" };
}

/** Whether one value could pass through both ports. */
export function fits(a?: NodePort, b?: NodePort): boolean {
  return !a?.kinds || !b?.kinds || a.kinds.some((kind) => b.kinds?.includes(kind));
}

export function worst(findings: Finding[]): Finding["severity"] | undefined {
  return findings.some(({ severity }) => severity === "error") ? "error" : findings[0]?.severity;
}

export function describeWire(wire: Wire): string {
  const end = (node: string, port?: string) => (port ? `${node}.${port}` : node);
  return `${end(wire.from, wire.out)} → ${end(wire.to, wire.in)}${wire.optional ? ", optional" : ""}${wire.constant ? ", constant" : ""}`;
}
