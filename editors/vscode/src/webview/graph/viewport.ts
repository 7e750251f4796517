import { svg } from "../dom";

const minScale = 0.05;
const maxScale = 4;
/** A graph that would be smaller than this when fitted opens at this scale instead, so that its text can be read. */
export const readableScale = 0.7;
const panStep = 60;
const dragThreshold = 4;
export const zoomStep = 1.25;

/** A canvas that pans and zooms by mouse, touchpad and keyboard. */
export class Viewport {
  private readonly content = svg("g");
  readonly element = svg("svg", { class: "canvas", tabindex: 0, "aria-label": "Graph. Arrow keys pan, plus and minus zoom, 0 fits." }, this.content);

  private size = { width: 0, height: 0 };
  private x = 0;
  private y = 0;
  private scale = 1;
  /** How to place the graph when it or the window changes. Unset once the user has moved it. */
  private placement?: "opening" | "fit" = "opening";

  /** `onResize` is called while the user has not moved the graph. */
  constructor(onResize: () => void) {
    this.element.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    this.element.addEventListener("pointerdown", (event) => this.onPointerDown(event));
    this.element.addEventListener("keydown", (event) => this.onKey(event));
    document.addEventListener("focusin", ({ target }) => {
      if (target instanceof SVGGraphicsElement && target !== this.element && target.matches(":focus-visible")) this.bringIntoView(target);
    });
    new ResizeObserver(() => {
      if (this.placement) onResize();
      this.place();
    }).observe(this.element);
  }

  show(drawing: SVGElement, size: { width: number; height: number }, isAnotherGraph: boolean): void {
    this.content.replaceChildren(drawing);
    this.size = size;
    if (isAnotherGraph) this.placement = "opening";
    this.place();
  }

  get wasMoved(): boolean {
    return !this.placement;
  }

  /** The scale at which a drawing of this size would be wholly in view. */
  scaleToFit({ width, height }: { width: number; height: number }): number {
    return Math.min(1, this.element.clientWidth / width, this.element.clientHeight / height);
  }

  fit(): void {
    this.placement = "fit";
    this.place();
  }

  zoom(factor: number, aroundX = this.element.clientWidth / 2, aroundY = this.element.clientHeight / 2): void {
    const change = Math.min(maxScale, Math.max(minScale, this.scale * factor)) / this.scale;
    this.scale *= change;
    this.pan((this.x - aroundX) * (change - 1), (this.y - aroundY) * (change - 1));
  }

  bringIntoView(item: Element): void {
    const view = this.element.getBoundingClientRect();
    const box = item.getBoundingClientRect();
    const shift = (gapBefore: number, gapAfter: number) => (gapBefore < 0 || gapAfter < 0 ? (gapAfter - gapBefore) / 2 : 0);
    const [dx, dy] = [shift(box.left - view.left, view.right - box.right), shift(box.top - view.top, view.bottom - box.bottom)];
    if (dx !== 0 || dy !== 0) this.pan(dx, dy);
  }

  private pan(dx: number, dy: number): void {
    this.x += dx;
    this.y += dy;
    this.placement = undefined;
    this.apply();
  }

  private place(): void {
    const { clientWidth, clientHeight } = this.element;
    if (!this.placement || clientWidth === 0 || clientHeight === 0) return;
    const { width, height } = this.size;
    this.scale = Math.max(this.placement === "fit" ? minScale : readableScale, this.scaleToFit(this.size));
    this.x = Math.max(0, (clientWidth - width * this.scale) / 2);
    this.y = Math.max(0, (clientHeight - height * this.scale) / 2);
    this.apply();
    const placement = this.placement;
    const entry = this.content.querySelector(".entry");
    if (entry?.parentElement) this.bringIntoView(entry.parentElement);
    this.placement = placement;
  }

  private apply(): void {
    this.content.setAttribute("transform", `translate(${this.x} ${this.y}) scale(${this.scale})`);
  }

  private onWheel(event: WheelEvent): void {
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) {
      const view = this.element.getBoundingClientRect();
      // A pinch sends many small steps and a mouse wheel a few large ones.
      this.zoom(Math.exp(-Math.max(-25, Math.min(25, event.deltaY)) / 100), event.clientX - view.left, event.clientY - view.top);
    } else {
      this.pan(-event.deltaX, -event.deltaY);
    }
  }

  private onPointerDown(down: PointerEvent): void {
    if (down.button > 1) return;
    const drag = new AbortController();
    let from = down;
    const onMove = (move: PointerEvent) => {
      const [dx, dy] = [move.clientX - from.clientX, move.clientY - from.clientY];
      if (move.buttons === 0) drag.abort();
      if (drag.signal.aborted || (from === down && Math.hypot(dx, dy) < dragThreshold)) return;
      // With the pointer captured, the click that ends a drag goes to the canvas and not to a node.
      this.element.setPointerCapture(down.pointerId);
      this.pan(dx, dy);
      from = move;
    };
    this.element.addEventListener("pointermove", onMove, { signal: drag.signal });
    this.element.addEventListener("pointerup", () => drag.abort(), { signal: drag.signal });
  }

  private onKey(event: KeyboardEvent): void {
    const actions: Record<string, () => void> = {
      ArrowLeft: () => this.pan(panStep, 0),
      ArrowRight: () => this.pan(-panStep, 0),
      ArrowUp: () => this.pan(0, panStep),
      ArrowDown: () => this.pan(0, -panStep),
      "+": () => this.zoom(zoomStep),
      "=": () => this.zoom(zoomStep),
      "-": () => this.zoom(1 / zoomStep),
      "0": () => this.fit(),
    };
    const action = actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }
}
