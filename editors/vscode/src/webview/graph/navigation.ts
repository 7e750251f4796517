// Which graph is shown, and the way back from a called board.
import type { Position } from "vscode-languageclient";
import { contains } from "../../graphMessages";
import type { Callee, Graph, GraphNode } from "../../protocol";
import { cardId } from "./cards";
import { ask, save, saved } from "./host";
import { draw, keyOf, rectOfNode, select, useStore } from "./store";
import * as view from "./view";

type Callers = NonNullable<typeof saved.callers>;

/** Where the user asked to go. It is kept until the graphs of that file have come. */
let destination: { uri: string; isIt: (graph: Graph, graphs: Graph[]) => boolean; callers: Callers; node?: string } | undefined;

export function receiveGraphs(uri: string, version: number, graphs: Graph[]): void {
  const isSameFile = uri === saved.uri;
  const pointer = useStore.getState().graph?.pointer;
  useStore.setState({ version, graphs, ...(isSameFile ? {} : { cursor: undefined, nodeRuns: [], breakpoints: [] }) });
  if (destination?.uri === uri) {
    arrive(destination);
    return;
  }
  // The key outlasts a node that is added above, and the pointer outlasts a rename.
  const same = graphs.find((graph) => keyOf(graph, graphs) === saved.key) ?? graphs.find((graph) => graph.pointer === pointer);
  if (isSameFile && same) draw(uri, same);
  else show(graphs[0], uri);
}

function arrive({ uri, isIt, callers, node }: NonNullable<typeof destination>): void {
  const { graphs } = useStore.getState();
  destination = undefined;
  save({ callers });
  draw(uri, graphs.find((graph) => isIt(graph, graphs)) ?? graphs[0]);
  if (node === undefined) view.focus();
  else goToNode(node);
}

function go(to: NonNullable<typeof destination>): void {
  destination = to;
  if (to.uri === saved.uri) arrive(to);
  else void ask("open", to.uri);
}

/** Shows a graph that was not opened from its caller. The way back then holds only if the graph is on that way. */
export function show(graph: Graph | undefined, uri = saved.uri ?? ""): void {
  const { graphs, graph: shown } = useStore.getState();
  if (graph && graph === shown) return;
  const key = graph && keyOf(graph, graphs);
  const depth = saved.callers?.findIndex((caller) => caller.uri === uri && caller.key === key) ?? 0;
  save({ callers: saved.callers?.slice(0, Math.max(depth, 0)) });
  draw(uri, graph);
}

export function openCallee({ location, graph: pointer }: Callee, caller: GraphNode): void {
  const { uri = "", key = "", callers = [] } = saved;
  if (!location) return;
  if (pointer === undefined) {
    void ask("reveal", location.range, location.uri);
    return;
  }
  const here = { uri, key, title: useStore.getState().graph?.title ?? "", node: caller.id };
  go({ uri: location.uri, isIt: (graph) => graph.pointer === pointer, callers: [...callers, here] });
}

export function goBack(): void {
  const caller = saved.callers?.at(-1);
  if (caller) go({ ...caller, isIt: (graph, graphs) => keyOf(graph, graphs) === caller.key, callers: saved.callers?.slice(0, -1) ?? [] });
}

export function goToNode(id: string): void {
  select([cardId(id)]);
  view.focus(cardId(id));
  showNode(id);
}

export function showNode(id: string): void {
  // A graph that has just been opened is fitted first.
  requestAnimationFrame(() => {
    const rect = rectOfNode(id);
    if (rect) view.bringIntoView(rect);
  });
}

/** Follows the text's cursor into the innermost graph that has a node or a wire there. */
export function followCursor(cursor: Position): void {
  useStore.setState({ cursor });
  const around = useStore.getState().graphs.filter(({ nodes, wires }) => [...nodes, ...wires].some(({ range }) => contains(range, cursor)));
  const [innermost] = around.sort((a, b) => b.pointer.length - a.pointer.length);
  if (!innermost) return;
  show(innermost);
  const id = innermost.nodes.find(({ range }) => contains(range, cursor))?.id ?? innermost.wires.find(({ range }) => contains(range, cursor))?.to;
  if (id !== undefined) showNode(id);
}
