// The part of the graph that is in sight.
import { getViewportForBounds, type ReactFlowInstance } from "@xyflow/react";
import type { Point } from "../../protocol";
import { boundsOf, overlaps, type Rect } from "./layout";
import { rectOf, useStore, type FlowEdge, type FlowNode } from "./store";

export const minZoom = 0.1;
/** Below this, names cannot be read even at the size that they take when far away. */
const readableZoom = 0.3;
const zoomStep = 1.25;
const margin = 28;

let flow: ReactFlowInstance<FlowNode, FlowEdge> | undefined;
/** What chose the view, if the user has done nothing since. It chooses again when the canvas changes its size. */
let chooser: (() => void) | undefined;

export function adopt(instance: ReactFlowInstance<FlowNode, FlowEdge>): void {
  flow = instance;
  open();
}

export function touch(): void {
  chooser = undefined;
}

function canvas(): DOMRect {
  return document.querySelector(".canvas")?.getBoundingClientRect() ?? new DOMRect();
}

function whole(): { x: number; y: number; zoom: number } {
  const bounds = boundsOf(useStore.getState().nodes.map(rectOf));
  const { width, height } = canvas();
  return bounds.width > 0 && width > 0 ? getViewportForBounds(bounds, width, height, minZoom, 1, `${margin}px`) : { x: 0, y: 0, zoom: 1 };
}

export function fit(): void {
  chooser = fit;
  void flow?.setViewport(whole());
}

export function fitIfLost(): void {
  const { left, top, width, height } = canvas();
  const zoom = flow?.getZoom() ?? 1;
  const sight = { ...pointAt({ x: left, y: top }), width: width / zoom, height: height / zoom };
  if (!useStore.getState().cardRects.some((rect) => overlaps(rect, sight))) fit();
}

/** Shows the whole graph if it can then be read, and otherwise its first entry point. */
export function open(): void {
  chooser = open;
  const entry = useStore.getState().nodes.find(({ data: { item } }) => item.kind === "card" && item.entries.length > 0);
  if (whole().zoom >= readableZoom || !entry) {
    void flow?.setViewport(whole());
    return;
  }
  const zoom = 2 * readableZoom;
  void flow?.setViewport({ x: margin - entry.position.x * zoom, y: canvas().height / 3 - entry.position.y * zoom, zoom });
}

/** Follows a change of the canvas's size, as when the form opens below it. */
export function resized(): void {
  const selected = useStore.getState().nodes.filter((node) => node.selected);
  if (chooser) chooser();
  else if (selected.length === 1) bringIntoView(boundsOf(selected.map(rectOf)));
}

export function zoom(direction: 1 | -1): void {
  touch();
  void flow?.zoomTo(flow.getZoom() * zoomStep ** direction);
}

export function pan(x: number, y: number): void {
  const now = flow?.getViewport();
  touch();
  if (now) void flow?.setViewport({ ...now, x: now.x + x, y: now.y + y });
}

/** Pans no further than it takes to show a rectangle of the graph. */
export function bringIntoView({ x, y, width, height }: Rect): void {
  const now = flow?.getViewport();
  if (!now) return;
  const shift = (start: number, length: number, room: number) => Math.max(margin - start, Math.min(0, room - margin - start - length));
  const right = shift(x * now.zoom + now.x, width * now.zoom, canvas().width);
  const down = shift(y * now.zoom + now.y, height * now.zoom, canvas().height);
  if (Math.abs(right) + Math.abs(down) > 1) pan(right, down);
}

/** The point of the graph that is under a point of the page, or else near the middle of the canvas. */
export function pointAt(onPage?: Point): Point {
  const { left, top, width, height } = canvas();
  const point = onPage ?? { x: left + width / 3, y: top + height / 3 };
  return flow?.screenToFlowPosition(point) ?? point;
}

/** Moves the keyboard's focus to a card or a wire once it is drawn, or else to the canvas. */
export function focus(id?: string): void {
  requestAnimationFrame(() => {
    const element = document.querySelector<HTMLElement>(`.canvas [data-id="${id ?? ""}"]`) ?? document.querySelector<HTMLElement>(".canvas");
    if (!document.querySelector(".picker")) element?.focus({ preventScroll: true });
  });
}
