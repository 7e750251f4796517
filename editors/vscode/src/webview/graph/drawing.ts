import type { Point } from "@dagrejs/dagre";
import type { Position, Range } from "vscode-languageclient";
import type { Footprint } from "../../messages";
import type { Finding, Graph } from "../../protocol";
import { svg } from "../dom";
import { bundlesOf, cardHeight, cardsOf, entryHeight, layOut, rowHeight, type Box, type Bundle, type Card, type Direction } from "./layout";

export function contains({ start, end }: Range, { line, character }: Position): boolean {
  const afterStart = line > start.line || (line === start.line && character >= start.character);
  return afterStart && (line < end.line || (line === end.line && character <= end.character));
}

/** One graph as SVG. */
export class Drawing {
  readonly element = svg("g");
  readonly size: { width: number; height: number };

  private readonly cards = new Map<string, SVGElement>();
  private readonly bundles: { bundle: Bundle; element: SVGElement }[] = [];
  private readonly sources: { range: Range; element: SVGElement }[] = [];

  constructor(
    graph: Graph,
    direction: Direction,
    private readonly reveal: (range: Range) => void,
  ) {
    const cards = cardsOf(graph);
    const bundles = bundlesOf(graph);
    const layout = layOut(cards, bundles, direction);
    this.size = layout;
    const lines = svg("g");
    const labels = svg("g");
    const nodes = svg("g");
    layout.cards.forEach((box, i) => {
      if (cards[i]) nodes.append(this.drawCard(cards[i], box));
    });
    layout.bundles.forEach(({ points, label }, i) => {
      const bundle = bundles[i];
      if (!bundle) return;
      lines.append(this.drawLine(bundle, points));
      labels.append(...bundle.rows.map((row, n) => this.drawRow(row, { ...label, y: label.y + n * rowHeight, height: rowHeight })));
    });
    this.element.append(lines, nodes, labels);
  }

  /** Lights the nodes that the run visited, and each line whose target was visited after its source. */
  showPath(footprints: Footprint[]): void {
    const byNode = new Map(footprints.map((footprint) => [footprint.node, footprint]));
    for (const [id, element] of this.cards) {
      const footprint = byNode.get(id);
      element.dataset.run = footprint ? (footprint.state ?? "visited") : "";
    }
    for (const { bundle, element } of this.bundles) {
      const left = byNode.get(bundle.from)?.first ?? 0;
      element.classList.toggle("taken", left > 0 && left < (byNode.get(bundle.to)?.last ?? 0));
    }
  }

  /** Marks the node or wire whose text holds the cursor, and returns it. */
  showCursor(position: Position): SVGElement | undefined {
    const found = this.sources.find(({ range }) => contains(range, position))?.element;
    for (const { element } of this.sources) element.classList.toggle("at-cursor", element === found);
    return found;
  }

  private drawCard({ id, node, name, detail, entry }: Card, { x, y, width, height }: Box): SVGElement {
    const top = height - cardHeight;
    const severity = node ? worst(node.findings) : "error";
    const element = svg(
      "g",
      { class: `card${node ? "" : " missing"}`, transform: `translate(${x} ${y})`, "data-severity": severity },
      svg("rect", { class: "halo", x: -4, y: -4, width: width + 8, height: height + 8, rx: 9 }),
      svg("rect", { class: "body", width, height, rx: 6 }),
      !!entry && svg("path", { class: "entry-band", d: `M1 ${entryHeight}V6q0-5 5-5H${width - 6}q5 0 5 5V${entryHeight}z` }),
      !!entry && svg("text", { class: "entry", x: width / 2, y: 13 }, entry),
      svg("text", { class: "name", x: width / 2, y: top + 18 }, name),
      svg("text", { class: "detail", x: width / 2, y: top + 33 }, detail),
      severity && svg("g", { class: "badge", transform: `translate(${width} 0)` }, svg("circle", { r: 8 }), svg("text", { y: 4 }, severity === "error" ? "×" : "!")),
    );
    if (node) {
      const entries = node.entries.map(({ label, order }) => `entry point ${order} of ${label}`);
      this.link(element, node.range, node.selection, [`${id} (${node.type})`, ...entries], node.findings);
    }
    this.cards.set(id, element);
    return element;
  }

  private drawLine(bundle: Bundle, points: Point[]): SVGElement {
    const wires = bundle.rows.map(({ wire }) => wire);
    const d = curveThrough(points);
    const element = svg(
      "g",
      { class: `line${wires.every((wire) => wire.optional) ? " optional" : ""}`, "data-severity": worst(wires.flatMap((wire) => wire.findings)) },
      svg("path", { class: "grip", d }),
      svg("path", { class: "stroke", d }),
      arrowHead(points),
    );
    element.addEventListener("click", () => {
      if (wires[0]) this.reveal(wires[0].range);
    });
    this.bundles.push({ bundle, element });
    return element;
  }

  private drawRow({ wire, text }: Bundle["rows"][number], { x, y, width, height }: Box): SVGElement {
    const element = svg(
      "g",
      { class: "wire", transform: `translate(${x} ${y})`, "data-severity": worst(wire.findings) },
      svg("rect", { width, height, rx: 3 }),
      svg("text", { x: width / 2, y: 11 }, text),
    );
    const end = (node: string, port?: string) => (port ? `${node}.${port}` : node);
    const description = `${end(wire.from, wire.out)} → ${end(wire.to, wire.in)}${wire.optional ? ", optional" : ""}${wire.constant ? ", constant" : ""}`;
    this.link(element, wire.range, wire.range, [description], wire.findings);
    return element;
  }

  /** Makes an element a button that leads to its source, with a tooltip. */
  private link(element: SVGElement, range: Range, target: Range, description: string[], findings: Finding[]): void {
    element.prepend(svg("title", {}, [...description, ...findings.map(({ severity, message }) => `${severity}: ${message}`)].join("\n")));
    element.setAttribute("role", "button");
    element.tabIndex = 0;
    element.addEventListener("click", () => this.reveal(target));
    element.addEventListener("keydown", ({ key }) => {
      if (key === "Enter" || key === " ") this.reveal(target);
    });
    this.sources.push({ range, element });
  }
}

function worst(findings: Finding[]): Finding["severity"] | undefined {
  return findings.some(({ severity }) => severity === "error") ? "error" : findings[0]?.severity;
}

/** A path from the first point to the last, with its corners rounded. */
function curveThrough(points: Point[]): string {
  const between = (a: Point, b: Point) => `${(a.x + b.x) / 2} ${(a.y + b.y) / 2}`;
  const steps = points.map((point, i) => {
    const [before, after] = [points[i - 1], points[i + 1]];
    if (before && after) return `L${between(before, point)}Q${point.x} ${point.y} ${between(point, after)}`;
    return `${before ? "L" : "M"}${point.x} ${point.y}`;
  });
  return steps.join("");
}

function arrowHead(points: Point[]): SVGElement | undefined {
  const [from, tip] = points.slice(-2);
  if (!from || !tip) return undefined;
  const degrees = (Math.atan2(tip.y - from.y, tip.x - from.x) * 180) / Math.PI;
  return svg("path", { class: "head", d: "M0 0L-8 -4V4z", transform: `translate(${tip.x} ${tip.y}) rotate(${degrees})` });
}
