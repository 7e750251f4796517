// Where the cards and notes of a graph go.
import { Graph as Dagre, layout as runDagre, type EdgeLabel, type GraphLabel, type NodeLabel } from "@dagrejs/dagre";
import type { Point, Wire } from "../../protocol";
import { cardId, tabHeight, type Item } from "./cards";

export type Positions = Map<string, Point>;

export interface Rect extends Point {
  width: number;
  height: number;
}

export const columnGap = 56;
const rowGap = 32;
const noteGap = 6;
/** Between the lines of a layout that is wrapped like a text. */
const lineGap = 72;
/** A layout is wrapped only between columns that at most so many pairs of nodes have wires across. */
const mostCutLinks = 3;
/** It is wrapped no further once it fits the page at this zoom. */
const goodZoom = 0.7;

export function scaled({ x, y }: Point, factor: number): Point {
  return { x: x * factor, y: y * factor };
}

/** Our cards are larger than those of Breadboard's editor, so its positions may have to be spread. This gives the least factor that does. */
export function spreadFor(items: Item[]): number {
  const overlap = (factor: number) => {
    const rects = items.flatMap(({ kind, at, width, height }) => (kind === "card" && at ? [{ ...scaled(at, factor), width: width + rowGap, height }] : []));
    return rects.some((rect, index) => freeSpot(rect, rects.slice(0, index)).y !== rect.y);
  };
  return [1, 1.2, 1.4].find((factor) => !overlap(factor)) ?? 1.6;
}

/** Lays items out from left to right, along their wires. */
function layOut(items: Item[], wires: Wire[]): Positions {
  const dagre = new Dagre<GraphLabel, NodeLabel, EdgeLabel>();
  dagre.setGraph({ rankdir: "LR", nodesep: rowGap, ranksep: columnGap, edgesep: 12 });
  // Dagre breaks a loop at the wire back to the node that it met first, which should be an entry point.
  const isEntry = (item: Item) => Number(item.kind === "card" && item.entries.length > 0);
  for (const { id, width, height } of items.toSorted((a, b) => isEntry(b) - isEntry(a))) dagre.setNode(id, { width, height });
  for (const [from, to] of wires.map((wire) => [cardId(wire.from), cardId(wire.to)] as const)) {
    if (from !== to && dagre.hasNode(from) && dagre.hasNode(to)) dagre.setEdge(from, to, {});
  }
  runDagre(dagre);
  const rects = items.map(({ id, width, height }) => {
    const { x = 0, y = 0 } = dagre.node(id);
    return { id, x: x - width / 2, y: y - height / 2, width, height };
  });
  const links = dagre.edges().map(({ v, w }) => [v, w].map((id) => rects.find((rect) => rect.id === id)?.x ?? 0));
  const canCutAt = (x: number) => links.filter((ends) => Math.min(...ends) < x && x <= Math.max(...ends)).length <= mostCutLinks;
  return new Map(fittest(rects, canCutAt).map(({ id, x, y }) => [id, { x, y }]));
}

/** Wraps a layout into as few lines as make it fit the page well, since the page is often half a window wide. */
function fittest<T extends Rect>(rects: T[], canCutAt: (x: number) => boolean): T[] {
  const columns = [...Map.groupBy(rects, ({ x }) => x)].sort(([a], [b]) => a - b).map(([x, members]) => ({ members, canStartLine: canCutAt(x) }));
  const zoomOf = (tried: T[]) => {
    const { width, height } = boundsOf(tried);
    return Math.min((innerWidth - lineGap) / width, (innerHeight - 2 * lineGap) / height, goodZoom);
  };
  let best = rects;
  for (let perLine = columns.length - 1; perLine >= 3; perLine--) {
    const tried = wrapped(columns, perLine);
    if (zoomOf(tried) > 1.15 * zoomOf(best)) best = tried;
  }
  return best;
}

function wrapped<T extends Rect>(columns: { members: T[]; canStartLine: boolean }[], perLine: number): T[] {
  const lines: T[][] = [];
  let count = 0;
  for (const { members, canStartLine } of columns) {
    if (lines.length === 0 || (count >= perLine && canStartLine)) {
      lines.push([]);
      count = 0;
    }
    lines.at(-1)?.push(...members);
    count++;
  }
  let top = 0;
  return lines.flatMap((line) => {
    const bounds = boundsOf(line);
    const moved = line.map((rect) => ({ ...rect, x: rect.x - bounds.x, y: rect.y - bounds.y + top }));
    top += bounds.height + lineGap;
    return moved;
  });
}

/** Lays the cards out anew. Each note keeps to the card that it was nearest to. */
export function tidy(items: Item[], wires: Wire[], before: Positions): Positions {
  const cards = items.filter(({ kind }) => kind === "card");
  const after = layOut(cards, wires);
  const origin = { x: 0, y: 0 };
  for (const note of items.filter(({ kind }) => kind === "note")) {
    const was = before.get(note.id) ?? origin;
    const distance = ({ id }: Item) => Math.hypot((before.get(id)?.x ?? 0) - was.x, (before.get(id)?.y ?? 0) - was.y);
    const [nearest] = cards.toSorted((a, b) => distance(a) - distance(b));
    after.set(note.id, freeSpot({ ...note, ...(after.get(nearest?.id ?? "") ?? origin) }, rectsOf(items, after)));
  }
  return after;
}

/**
 * Gives every item a position, and moves none that has one: in the text, or else in `placed`, to which the new ones are added.
 * New items go to `wanted` if the user pointed somewhere, and otherwise beside what they are wired to.
 */
export function arrange(items: Item[], wires: Wire[], placed: Positions, spread: number, wanted?: Point): Positions {
  const positions: Positions = new Map();
  for (const { id, at } of items) {
    const known = at ? scaled(at, spread) : placed.get(id);
    if (known) positions.set(id, known);
  }
  const fresh = items.filter(({ id }) => !positions.has(id));
  if (fresh.length === 0) return positions;

  const isFirstLayout = !wanted && placed.size === 0 && 2 * fresh.length >= items.length;
  const block = layOut(isFirstLayout ? items : fresh, wires);
  const corner = boundsOf(rectsOf(fresh, block));
  for (const item of fresh) {
    const taken = rectsOf(items, positions);
    const inBlock = block.get(item.id) ?? corner;
    const start = wanted ? { x: wanted.x + inBlock.x - corner.x, y: wanted.y + inBlock.y - corner.y } : besideNeighbour(item, wires, positions);
    const all = boundsOf(taken);
    const position = freeSpot({ ...item, ...(isFirstLayout ? inBlock : (start ?? { x: all.x, y: all.y + all.height + rowGap })) }, taken);
    positions.set(item.id, position);
    placed.set(item.id, position);
  }
  return positions;
}

/** Moves each note that a card or another note would hide to the nearest free place above, below or beside it. */
export function uncoverNotes(items: Item[], positions: Positions): void {
  const cards = items.flatMap((item) => {
    if (item.kind !== "card") return [];
    const tab = item.entries.length > 0 ? tabHeight : 0;
    return rectsOf([item], positions).map((rect) => ({ ...rect, y: rect.y - tab, height: rect.height + tab }));
  });
  // From the top, since the upper of two notes usually has room above it.
  const top = ({ id }: Item) => positions.get(id)?.y ?? 0;
  const notes = items.filter(({ kind }) => kind === "note").sort((a, b) => top(a) - top(b));
  for (const note of notes) {
    const [rect] = rectsOf([note], positions);
    const taken = [...cards, ...rectsOf(notes.filter((other) => other !== note), positions)];
    if (!rect || !taken.some((other) => overlaps(rect, other))) continue;
    const { x, y, width, height } = rect;
    const spots = taken.flatMap((other) => [
      { x, y: other.y - height - noteGap },
      { x, y: other.y + other.height + noteGap },
      { x: other.x - width - noteGap, y },
      { x: other.x + other.width + noteGap, y },
    ]);
    spots.sort((a, b) => Math.hypot(a.x - x, a.y - y) - Math.hypot(b.x - x, b.y - y));
    positions.set(note.id, spots.find((spot) => !taken.some((other) => overlaps({ ...spot, width, height }, other))) ?? { x, y });
  }
}

export function overlaps(a: Rect, b: Rect): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

function besideNeighbour({ id, width }: Item, wires: Wire[], positions: Positions): Point | undefined {
  for (const { from, to } of wires) {
    const source = cardId(to) === id && positions.get(cardId(from));
    if (source) return { x: source.x + width + columnGap, y: source.y };
    const target = cardId(from) === id && positions.get(cardId(to));
    if (target) return { x: target.x - width - columnGap, y: target.y };
  }
  return undefined;
}

/** The first place, going down from a rectangle, where it covers none of the others. */
export function freeSpot({ x, y, width, height }: Rect, taken: Rect[]): Point {
  const inColumn = taken.filter((other) => other.x < x + width && x < other.x + other.width);
  for (const other of inColumn.sort((a, b) => a.y - b.y)) {
    if (other.y < y + height && y < other.y + other.height) y = other.y + other.height + rowGap;
  }
  return { x, y };
}

function rectsOf(items: Item[], positions: Positions): Rect[] {
  return items.flatMap(({ id, width, height }) => {
    const position = positions.get(id);
    return position ? [{ ...position, width, height }] : [];
  });
}

export function boundsOf(rects: Rect[]): Rect {
  if (rects.length === 0) return { x: 0, y: 0, width: 0, height: 0 };
  const x = Math.min(...rects.map((rect) => rect.x));
  const y = Math.min(...rects.map((rect) => rect.y));
  return { x, y, width: Math.max(...rects.map((rect) => rect.x + rect.width)) - x, height: Math.max(...rects.map((rect) => rect.y + rect.height)) - y };
}
