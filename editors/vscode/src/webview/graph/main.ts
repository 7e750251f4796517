import type { Position, Range } from "vscode-languageclient";
import type { NodeRun, GraphAction, GraphUpdate, Loaded } from "../../messages";
import type { Callee, Graph, GraphNode } from "../../protocol";
import { button, html, setOptions } from "../dom";
import { contains, Drawing } from "./drawing";
import { bundlesOf, cardsOf, layOut, type Style } from "./layout";
import { Search } from "./search";
import { readableScale, Viewport, zoomStep } from "./viewport";

const maxNodes = 300;
const maxWires = 600;
/** A larger graph cannot be seen whole in any style, so none is tried. */
const maxFittedNodes = 60;
const maxListedFindings = 100;

/** What VS Code keeps while the page is hidden, and from one start to the next. */
interface State {
  uri?: string;
  pointer?: string;
  /** What the user chose. The rest is chosen so that the graph fits. */
  chosen?: Partial<Style>;
  /** The nodes whose callees were opened to get here, outermost first. */
  callers?: { uri: string; pointer: string; title: string; position: Position }[];
}

const vscode = acquireVsCodeApi<State>();
const state = vscode.getState() ?? {};
let graphs: Graph[] = [];
let nodeRuns: NodeRun[] = [];
let cursor: Position | undefined;
let style: Style = { direction: "TB", ports: true };
let drawing: Drawing | undefined;

/** Where the caller is, while the page waits for the graph that holds it. */
let returnTo: Position | undefined;

const viewport = new Viewport(() => {
  const graph = shownGraph();
  if (graph && drawing && JSON.stringify(styleFor(graph)) !== JSON.stringify(style)) draw(false);
});
const search = new Search(
  () => graphs.toSorted((a, b) => Number(b.pointer === state.pointer) - Number(a.pointer === state.pointer)),
  (match) => {
    if (match) showCursor(match.node.selection.start);
    drawing?.showMatches((node) => search.finds(node));
  },
);
const back = button("", goBack, { class: "back", hidden: true });
const portSwitch = button("Ports", () => choose({ ports: !style.ports }), { title: "Name the ports of each wire" });
const graphMenu = html("select", { "aria-label": "Graph" });
const notice = html("p", { class: "notice muted", hidden: true });
const findingList = html("ul", { class: "findings", "aria-label": "Findings" });

function send(action: GraphAction | Loaded): void {
  vscode.postMessage(action);
}

function reveal(range: Range): void {
  send({ type: "reveal", range });
}

/** Goes to a node or a wire, and shows the values of the node or of the wire's source. */
function pick({ pointer, nodes, wires }: Graph, range: Range): void {
  reveal(range);
  const id = nodes.find(({ selection }) => selection === range)?.id ?? wires.find((wire) => wire.range === range)?.from;
  if (id !== undefined) send({ type: "inspect", graph: pointer, id });
}

function open({ location, graph }: Callee, caller: GraphNode): void {
  const here = shownGraph();
  if (!location || !here || !state.uri) return;
  if (graph === undefined) {
    send({ type: "reveal", ...location });
    return;
  }
  state.callers = [...(state.callers ?? []), { uri: state.uri, pointer: here.pointer, title: here.title, position: caller.selection.start }];
  send({ type: "open", uri: location.uri, pointer: graph });
}

function goBack(): void {
  const caller = state.callers?.pop();
  if (!caller) return;
  returnTo = caller.position;
  send({ type: "open", uri: caller.uri, pointer: caller.pointer });
}

function shownGraph(): Graph | undefined {
  return graphs.find(({ pointer }) => pointer === state.pointer) ?? graphs[0];
}

/** Leaves out the ports of a graph that is too large with them, and turns it if it then fits much better. */
function styleFor(graph: Graph): Style {
  const plain: Style = { direction: "TB", ports: true, ...state.chosen };
  if (graph.nodes.length > maxFittedNodes) return plain;
  const scale = (tried: Style) => viewport.scaleToFit(layOut(cardsOf(graph), bundlesOf(graph), tried));
  if (scale(plain) >= readableScale || scale(plain) === 0) return plain;
  const bare: Style = { direction: "TB", ports: false, ...state.chosen };
  const turned: Style = { ...bare, direction: "LR", ...state.chosen };
  return scale(bare) < readableScale && scale(turned) > 1.2 * scale(bare) ? turned : bare;
}

function draw(startOver: boolean): void {
  const graph = shownGraph();
  const isAnotherGraph = startOver || graph?.pointer !== state.pointer;
  state.pointer = graph?.pointer;
  vscode.setState(state);
  setOptions(graphMenu, graphs.map(menuOption), state.pointer ?? "");
  graphMenu.hidden = !graph;
  const caller = state.callers?.at(-1);
  back.hidden = !caller;
  back.textContent = `← ${caller?.title ?? ""}`;
  back.title = `Back to ${caller?.title ?? ""}`;
  listFindings(graph);

  const obstacle = whyNotDrawn(graph);
  notice.textContent = obstacle;
  notice.hidden = !obstacle;
  viewport.element.toggleAttribute("hidden", !!obstacle);
  drawing = undefined;
  if (!graph || obstacle) return;
  // Once the user has moved the graph, an edit keeps its style.
  if (isAnotherGraph || !viewport.wasMoved) style = styleFor(graph);
  portSwitch.setAttribute("aria-pressed", String(style.ports));
  drawing = new Drawing(graph, style, (range) => pick(graph, range), open);
  drawing.showMatches((node) => search.finds(node));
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
  drawing?.showPath(nodeRuns.filter(({ graph }) => graph === state.pointer));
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

function choose(choice: Partial<Style>): void {
  state.chosen = { ...state.chosen, ...choice };
  draw(true);
}

graphMenu.addEventListener("change", () => select(graphMenu.value));
window.addEventListener("message", ({ data }: MessageEvent<GraphUpdate>) => {
  switch (data.type) {
    case "graphs":
      if (data.uri !== state.uri) {
        state.uri = data.uri;
        state.pointer = cursor = undefined;
        nodeRuns = [];
        if (data.opened === undefined) state.callers = [];
      }
      graphs = data.graphs;
      if (data.opened === undefined) {
        draw(false);
      } else {
        cursor = undefined;
        select(data.opened);
        if (returnTo) showCursor(returnTo);
        returnTo = undefined;
      }
      break;
    case "path":
      nodeRuns = data.nodeRuns;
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
    back,
    graphMenu,
    search.element,
    button("−", () => viewport.zoom(1 / zoomStep), { title: "Zoom out (-)", "aria-label": "Zoom out" }),
    button("+", () => viewport.zoom(zoomStep), { title: "Zoom in (+)", "aria-label": "Zoom in" }),
    button("Fit", () => viewport.fit(), { title: "Show the whole graph (0)" }),
    portSwitch,
    button("Turn", () => choose({ direction: style.direction === "TB" ? "LR" : "TB" }), { title: "Lay out downwards or to the right" }),
  ),
  notice,
  viewport.element,
  findingList,
);
send({ type: "loaded" });
