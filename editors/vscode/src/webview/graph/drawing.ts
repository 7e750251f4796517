import type { Point } from "@dagrejs/dagre";
import type { Position, Range } from "vscode-languageclient";
import type { NodeRun } from "../../messages";
import type { Callee, Finding, Graph, GraphNode, GraphWire } from "../../protocol";
import { svg } from "../dom";
import { bundlesOf, cardsOf, detailHeight, entryHeight, layOut, nameHeight, rowHeight, type Box, type Bundle, type Card, type Style } from "./layout";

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
    private readonly graph: Graph,
    style: Style,
    private readonly reveal: (range: Range) => void,
    private readonly open: (callee: Callee, caller: GraphNode) => void,
  ) {
    const cards = cardsOf(graph);
    const bundles = bundlesOf(graph);
    const layout = layOut(cards, bundles, style);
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
      const line = lines.appendChild(this.drawLine(bundle, points));
      if (!style.ports) this.sources.push(...bundle.rows.map(({ wire }) => ({ range: wire.range, element: line })));
      else labels.append(...bundle.rows.map((row, n) => this.drawRow(row, { ...label, y: label.y + n * rowHeight, height: rowHeight })));
    });
    this.element.append(lines, nodes, labels);
  }

  /** Lights the nodes that the run visited, and each line whose target was visited after its source. */
  showPath(nodeRuns: NodeRun[]): void {
    const byNode = new Map(nodeRuns.map((nodeRun) => [nodeRun.node, nodeRun]));
    for (const [id, element] of this.cards) {
      const nodeRun = byNode.get(id);
      element.dataset.run = nodeRun?.state ?? (nodeRun?.last ? "visited" : "");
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

  showMatches(matches: (node: GraphNode) => boolean): void {
    for (const node of this.graph.nodes) this.cards.get(node.id)?.classList.toggle("match", matches(node));
  }

  private drawCard({ id, node, name, details, entry }: Card, { x, y, width, height }: Box): SVGElement {
    const top = entry ? entryHeight : 0;
    const severity = node ? worst(node.findings) : "error";
    const element = svg(
      "g",
      { class: `card${node ? "" : " missing"}`, transform: `translate(${x} ${y})`, "data-severity": severity },
      svg("rect", { class: "halo", x: -4, y: -4, width: width + 8, height: height + 8, rx: 9 }),
      svg("rect", { class: "body", width, height, rx: 6 }),
      !!entry && svg("path", { class: "entry-band", d: `M1 ${entryHeight}V6q0-5 5-5H${width - 6}q5 0 5 5V${entryHeight}z` }),
      !!entry && svg("text", { class: "entry", x: width / 2, y: 13 }, entry),
      svg("text", { class: "name", x: width / 2, y: top + 16 }, name),
      ...details.map(({ text, callee }, i) => {
        const line = svg("text", { class: "detail", x: width / 2, y: top + nameHeight + i * detailHeight + 6 }, text);
        if (callee && node) this.linkCallee(line, callee, node);
        return line;
      }),
      severity && svg("g", { class: "badge", transform: `translate(${width} 0)` }, svg("circle", { r: 8 }), svg("text", { y: 4 }, severity === "error" ? "×" : "!")),
    );
    if (node) {
      const entries = node.entries.map(({ label, order }) => `entry point ${order} of ${label}`);
      this.link(element, node.range, node.selection, [`${node.title ? `${node.title}: ` : ""}${id} (${node.type})`, ...entries], node.findings);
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
      svg("title", {}, wires.map(describeWire).join("\n")),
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
    this.link(element, wire.range, wire.range, [describeWire(wire)], wire.findings);
    return element;
  }

  /** Makes an element a button that leads to its source, with a tooltip. */
  private link(element: SVGElement, range: Range, target: Range, description: string[], findings: Finding[]): void {
    element.prepend(svg("title", {}, [...description, ...findings.map(({ severity, message }) => `${severity}: ${message}`)].join("\n")));
    makeButton(element, () => this.reveal(target));
    this.sources.push({ range, element });
  }

  private linkCallee(element: SVGElement, callee: Callee, caller: GraphNode): void {
    element.prepend(svg("title", {}, callee.location ? `Open ${callee.name}` : callee.name));
    if (!callee.location) return;
    element.classList.add("callee");
    makeButton(element, () => this.open(callee, caller));
  }
}

function makeButton(element: SVGElement, action: () => void): void {
  const act = (event: Event) => {
    event.stopPropagation();
    action();
  };
  element.setAttribute("role", "button");
  element.tabIndex = 0;
  element.addEventListener("click", act);
  element.addEventListener("keydown", (event) => {
    if (event.key === "Enter" || event.key === " ") act(event);
  });
}

function describeWire(wire: GraphWire): string {
  const end = (node: string, port?: string) => (port ? `${node}.${port}` : node);
  return `${end(wire.from, wire.out)} → ${end(wire.to, wire.in)}${wire.optional ? ", optional" : ""}${wire.constant ? ", constant" : ""}`;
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
