// What the extension and the graph's page say to each other.
import type { Position, Range } from "vscode-languageclient";
import type { NodeRun } from "./messages";
import type { Graph, GraphEdit, GraphEdited, NodeType, Wire } from "./protocol";

export type GraphUpdate =
  | { type: "graphs"; uri: string; version: number; graphs: Graph[] }
  | { type: "path"; nodeRuns: NodeRun[] }
  | { type: "cursor"; position: Position }
  | { type: "breakpoints"; positions: Position[] }
  /** Without `result`, the request failed and the user has been told why. */
  | { type: "reply"; id: number; result?: unknown };

/** What the page can ask for, about the file that it shows. Each `graph` is a pointer. */
export interface GraphRequests {
  /** The page has the new graphs before it gets the reply. */
  edit(edit: Omit<GraphEdit, "uri">): GraphEdited | undefined;
  nodeTypes(graph: string, wire?: Wire): NodeType[];
  copy(graph: string, nodes: string[]): true;
  clipboard(): string;
  history(step: "undo" | "redo"): void;
  save(): void;
  /** Draws another file. */
  open(uri: string): void;
  /** Goes to the text. */
  reveal(range: Range, uri?: string): void;
  /** Shows the text of a node or a wire, and the last run's values of a node, but leaves the focus in the graph. */
  point(range: Range, graph: string, node: string): void;
  openString(pointer: string): void;
  run(graph: string, start: string, debug: boolean): void;
  /** Removes the breakpoints of a node, or else sets one at `position`. */
  toggleBreakpoint(node: Range, position: Position): void;
}

export type GraphRequest = { [Name in keyof GraphRequests]: { type: Name; id: number; uri: string; args: Parameters<GraphRequests[Name]> } }[keyof GraphRequests];

export function contains({ start, end }: Range, { line, character }: Position): boolean {
  const afterStart = line > start.line || (line === start.line && character >= start.character);
  return afterStart && (line < end.line || (line === end.line && character <= end.character));
}

/** A breakpoint without a column is on every node of its line. */
export function breaksAt(node: Range, breakpoint: Position): boolean {
  return contains(node, breakpoint) || (breakpoint.character === 0 && breakpoint.line === node.start.line);
}
