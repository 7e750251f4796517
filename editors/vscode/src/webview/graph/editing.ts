// The gestures on nodes. Each ends in one operation, which the server turns into an edit of the text.
import type { Finding, GraphNode, NodeType, Operation, Placement, Point, Setting, Wire } from "../../protocol";
import { cardId, cardWidth } from "./cards";
import { ask } from "./host";
import { boundsOf, columnGap, freeSpot, tidy, type Positions } from "./layout";
import { showNode } from "./navigation";
import { pick, prompt } from "./Picker";
import { pending, place, rectOf, select, selectedNodes, selectedWires, toText, useStore } from "./store";
import * as view from "./view";

/** The size for which room is sought, before a new node's own is known. */
const newCard = { width: cardWidth, height: 92 };

/** Resolves to whether the edit was made, once the page shows it. New nodes go to `spot`, and are selected. */
export async function edit(operation: Operation, spot?: Point, finding?: Finding): Promise<boolean> {
  const { graph, version, nodes } = useStore.getState();
  if (!graph) return false;
  view.touch();
  const free = spot && freeSpot({ ...spot, ...newCard }, nodes.map(rectOf));
  pending.spot = free ?? pending.spot;
  const edited = await ask("edit", { graph: graph.pointer, version, operation: { ...operation, at: free && toText(free) }, finding: finding?.range });
  if (free) pending.spot = undefined;
  const [first] = edited?.added ?? [];
  if (edited && first !== undefined) {
    select(edited.added.map(cardId));
    view.focus(cardId(first));
    showNode(first);
  }
  return !!edited;
}

const sourceNames = { component: "", kit: "kit", subgraph: "subgraph", board: "board" };

/** Asks for a node type. With a loose wire, only those that fit it are offered. */
export async function pickType(wire?: Wire): Promise<Pick<NodeType, "type" | "board"> | undefined> {
  const types = ask("nodeTypes", useStore.getState().graph?.pointer ?? "", wire);
  const choices = types.then((listed = []) =>
    listed.map(({ type, board, source, title, doc, port }) => ({
      label: board ?? type,
      detail: [title, sourceNames[source], port && `port ${port}`].filter(Boolean).join(" · "),
      doc,
      value: { type, board },
    })),
  );
  return pick({ title: "Add a node", choices });
}

export async function addNode(spot = spotBesideSelection(), wire?: Wire): Promise<void> {
  const chosen = await pickType(wire);
  if (chosen) await edit({ kind: "add", ...chosen, wire }, spot);
}

export function spotBesideSelection(): Point {
  const selected = useStore.getState().nodes.filter((node) => node.selected);
  const { x, y, width } = boundsOf(selected.map(rectOf));
  return selected.length > 0 ? { x: x + width + columnGap, y } : view.pointAt();
}

function selectedIds(): string[] {
  return selectedNodes().map(({ id }) => id);
}

export async function remove(): Promise<void> {
  await edit({ kind: "remove", nodes: selectedIds(), wires: selectedWires().map(({ index }) => index) });
  view.focus();
}

export async function duplicate(): Promise<void> {
  const { x, y, height } = boundsOf(useStore.getState().nodes.filter((node) => node.selected).map(rectOf));
  await edit({ kind: "duplicate", nodes: selectedIds() }, { x, y: y + height + columnGap });
}

export async function copy(): Promise<boolean> {
  return !!(await ask("copy", useStore.getState().graph?.pointer ?? "", selectedIds()));
}

export async function cut(): Promise<void> {
  if (await copy()) await remove();
}

export async function paste(spot = spotBesideSelection()): Promise<void> {
  const text = await ask("clipboard");
  if (text !== undefined) await edit({ kind: "paste", text }, spot);
}

export async function rename({ id }: GraphNode): Promise<void> {
  const name = await prompt("Rename the node", id);
  if (name !== undefined && (await edit({ kind: "rename", nodes: [id], name }))) view.focus(cardId(name));
}

export async function extract(): Promise<void> {
  const name = await prompt("Name the subgraph", "part");
  if (name !== undefined) await edit({ kind: "extract", nodes: selectedIds(), name });
}

export function set({ id }: GraphNode, ...settings: Setting[]): Promise<boolean> {
  return edit({ kind: "set", nodes: [id], settings });
}

/** Asks for a label, to give the node its start tag or to take that away. */
export async function toggleStart({ id, tags = [] }: GraphNode): Promise<void> {
  const labels = new Set(["default", ...(useStore.getState().graph?.nodes.flatMap((node) => node.tags ?? []) ?? [])]);
  const choices = [...labels].map((label) => ({ label, detail: tags.includes(label) ? "clear this tag" : "start here", value: label }));
  const label = await pick({ title: "Start tag: choose or type a label", choices, other: (text) => text });
  if (label !== undefined) await edit({ kind: "start", nodes: [id], ...(tags.includes(label) ? { old: label } : { name: label }) });
}

export async function applyFix(finding: Finding, name: string): Promise<void> {
  await edit({ kind: "fix", name }, undefined, finding);
}

export async function pickFix(findings: Finding[]): Promise<void> {
  const choices = findings.flatMap((finding) => (finding.fixes ?? []).map((label) => ({ label, detail: finding.rule, value: { finding, label } })));
  const chosen = await pick({ title: "Quick fix", choices });
  if (chosen) await applyFix(chosen.finding, chosen.label);
}

/** Writes the positions of the items that were moved. Until the text has them, they stay where they were put. */
export async function writeMoves(): Promise<void> {
  const moves = new Map(pending.moves);
  const places = placementsOf(moves);
  if (places.length > 0 && !useStore.getState().graph?.readOnly) await edit({ kind: "move", places });
  for (const [id, position] of moves) if (pending.moves.get(id) === position) pending.moves.delete(id);
  // The card of a missing node has no text to keep its position in.
  const unwritten = useStore.getState().nodes.filter(({ id, data: { item } }) => moves.has(id) && item.kind === "card" && !item.node);
  place(new Map(unwritten.map(({ id, position }) => [id, position])));
}

function placementsOf(positions: Positions): Placement[] {
  return useStore.getState().nodes.flatMap(({ id, data: { item } }): Placement[] => {
    const position = positions.get(id);
    if (!position) return [];
    if (item.kind === "note") return [{ comment: item.index, at: toText(position) }];
    return item.node ? [{ node: item.nodeId, at: toText(position) }] : [];
  });
}

/** Lays the graph out anew. Only the items that have a position in the text get another there. */
export async function tidyUp(): Promise<void> {
  const { nodes, graph } = useStore.getState();
  const items = nodes.map(({ data }) => data.item);
  const positions = tidy(items, graph?.wires ?? [], new Map(nodes.map(({ id, position }) => [id, position])));
  const written = new Set(items.filter(({ at }) => at).map(({ id }) => id));
  const places = placementsOf(new Map([...positions].filter(([id]) => written.has(id))));
  if (places.length > 0 && !(await edit({ kind: "move", places }))) return;
  place(positions);
  view.fit();
}
