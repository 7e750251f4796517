import type { Position, Range } from "vscode-languageclient";
import type { Footprint, GraphAction, GraphUpdate, Loaded } from "../../messages";
import type { Graph } from "../../protocol";
import { button, html, setOptions } from "../dom";
import { contains, Drawing } from "./drawing";
import type { Direction } from "./layout";
import { Viewport, zoomStep } from "./viewport";

const maxNodes = 300;
const maxWires = 600;
const maxListedFindings = 100;

/** What VS Code keeps while the page is hidden, and from one start to the next. */
interface State {
  uri?: string;
  pointer?: string;
  direction: Direction;
}

const vscode = acquireVsCodeApi<State>();
const state = vscode.getState() ?? { direction: "TB" };
let graphs: Graph[] = [];
let footprints: Footprint[] = [];
let cursor: Position | undefined;
let drawing: Drawing | undefined;

const viewport = new Viewport();
const graphMenu = html("select", { "aria-label": "Graph" });
const notice = html("p", { class: "notice muted", hidden: true });
const findingList = html("ul", { class: "findings", "aria-label": "Findings" });

function send(action: GraphAction | Loaded): void {
  vscode.postMessage(action);
}

function reveal(range: Range): void {
  send({ type: "reveal", range });
}

function draw(startOver: boolean): void {
  const graph = graphs.find(({ pointer }) => pointer === state.pointer) ?? graphs[0];
  const isAnotherGraph = startOver || graph?.pointer !== state.pointer;
  state.pointer = graph?.pointer;
  vscode.setState(state);
  setOptions(graphMenu, graphs.map(menuOption), state.pointer ?? "");
  graphMenu.hidden = !graph;
  listFindings(graph);

  const obstacle = whyNotDrawn(graph);
  notice.textContent = obstacle;
  notice.hidden = !obstacle;
  viewport.element.toggleAttribute("hidden", !!obstacle);
  drawing = graph && !obstacle ? new Drawing(graph, state.direction, reveal) : undefined;
  if (!drawing) return;
  viewport.show(drawing.element, drawing.size, isAnotherGraph);
  if (cursor) drawing.showCursor(cursor);
  showPath();
}

/** A graph that lies deeper in the file than the first is indented. */
function menuOption({ pointer, title }: Graph): { value: string; text: string } {
  const isNested = pointer.split("/").length > (graphs[0]?.pointer ?? "").split("/").length;
  return { value: pointer, text: isNested ? `\u2003${title}` : title };
}

function whyNotDrawn(graph?: Graph): string {
  if (!graph) return "This file holds no board yet.";
  const { nodes, wires } = graph;
  if (nodes.length === 0 && wires.length === 0) return "This board has no nodes yet.";
  if (nodes.length <= maxNodes && wires.length <= maxWires) return "";
  return `This graph has ${nodes.length} nodes and ${wires.length} wires. The preview draws up to ${maxNodes} nodes and ${maxWires} wires.`;
}

function listFindings(graph?: Graph): void {
  const findings = graph ? [graph, ...graph.nodes, ...graph.wires].flatMap((owner) => owner.findings) : [];
  findingList.hidden = findings.length === 0;
  findingList.replaceChildren(
    ...findings
      .slice(0, maxListedFindings)
      .map(({ severity, message, rule, range }) =>
        html("li", { "data-severity": severity }, button(message, () => reveal(range), { class: "link", title: `${severity}: ${message} [${rule}]` })),
      ),
  );
  const unlisted = findings.length - maxListedFindings;
  if (unlisted > 0) findingList.append(html("li", { class: "muted" }, `… and ${unlisted} more, in the Problems view`));
}

function showPath(): void {
  drawing?.showPath(footprints.filter(({ graph }) => graph === state.pointer));
}

/** Follows the cursor into the innermost graph that has a node or a wire there. */
function showCursor(position: Position): void {
  cursor = position;
  const around = graphs.filter(({ nodes, wires }) => [...nodes, ...wires].some(({ range }) => contains(range, position)));
  const [innermost] = around.sort((a, b) => b.pointer.length - a.pointer.length);
  if (innermost && innermost.pointer !== state.pointer) select(innermost.pointer);
  const item = drawing?.showCursor(position);
  if (item) viewport.bringIntoView(item);
}

function select(pointer: string): void {
  state.pointer = pointer;
  draw(true);
}

function turn(): void {
  state.direction = state.direction === "TB" ? "LR" : "TB";
  draw(true);
}

graphMenu.addEventListener("change", () => select(graphMenu.value));
window.addEventListener("message", ({ data }: MessageEvent<GraphUpdate>) => {
  switch (data.type) {
    case "graphs":
      if (data.uri !== state.uri) {
        state.uri = data.uri;
        state.pointer = cursor = undefined;
        footprints = [];
      }
      graphs = data.graphs;
      draw(false);
      break;
    case "path":
      footprints = data.footprints;
      showPath();
      break;
    case "cursor":
      showCursor(data.position);
  }
});

document.body.append(
  html(
    "header",
    { class: "toolbar" },
    graphMenu,
    html("span", { class: "spacer" }),
    button("−", () => viewport.zoom(1 / zoomStep), { title: "Zoom out (-)", "aria-label": "Zoom out" }),
    button("+", () => viewport.zoom(zoomStep), { title: "Zoom in (+)", "aria-label": "Zoom in" }),
    button("Fit", () => viewport.fit(), { title: "Show the whole graph (0)" }),
    button("Turn", turn, { title: "Lay out downwards or to the right" }),
  ),
  notice,
  viewport.element,
  findingList,
);
send({ type: "loaded" });
