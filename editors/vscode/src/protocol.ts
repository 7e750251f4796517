// The parts of bglls's custom messages (docs/protocol.md) that this extension reads.
import type { Location, Range } from "vscode-languageclient";

export interface Target {
  graph: string;
  title: string;
  start: string;
  current: boolean;
}

export interface Finding {
  rule: string;
  severity: "error" | "warning";
  message: string;
  range: Range;
}

export interface GraphNode {
  id: string;
  type: string;
  title?: string;
  range: Range;
  selection: Range;
  entries: { label: string; order: number }[];
  findings: Finding[];
}

export interface GraphWire {
  from: string;
  to: string;
  out?: string;
  in?: string;
  optional?: boolean;
  constant?: boolean;
  range: Range;
  findings: Finding[];
}

export interface Graph {
  pointer: string;
  title: string;
  range: Range;
  nodes: GraphNode[];
  wires: GraphWire[];
  findings: Finding[];
}

export interface RunStarted {
  run: number;
  uri: string;
  title: string;
  again: { command: string; arguments: object[] };
}

/** The node that an event or a request is about. */
export interface At {
  node?: string;
  path?: string[];
  pointer?: string;
  location?: Location;
}

export type Part = { port: string; title: string } & (
  | { kind: "text" | "json"; text: string }
  | { kind: "image"; mimeType: string; data: string }
);

export interface End extends At {
  event: "end";
  reason: "done" | "waiting" | "error" | "cancelled" | "step-limit" | "timeout";
  summary: string;
  stalled?: (At & { waitingFor: string[] })[];
}

export type RunEvent =
  | (At & { event: "visit" })
  | (At & { event: "input" | "output"; parts: Part[] })
  | (At & { event: "log"; level: string; text: string })
  | End;

export interface RunEvents {
  run: number;
  events: RunEvent[];
  dropped?: { visits?: number; outputs?: number; logs?: number };
}

export interface Field {
  name: string;
  title: string;
  description?: string;
  kind: "text" | "multiline" | "llm" | "number" | "boolean" | "choice" | "json";
  choices?: string[];
  required: boolean;
  text: string;
  problem?: string;
}

export interface InputRequest extends At {
  run: number;
  title: string;
  description?: string;
  fields: Field[];
  problem?: string;
}

export interface InputReply {
  texts: Record<string, string>;
}

export interface SecretRequest extends At {
  run: number;
  name: string;
  inEnvironment: boolean;
  message: string;
}

export type SecretReply = { value: string } | { fromEnvironment: true };

export interface HostRequest extends At {
  run: number;
  message: string;
}

export interface HostReply {
  allow: boolean;
  remember?: boolean;
}

/** The pointer of the graph that holds the node. Unlike the node's own, it survives edits that reorder the nodes. */
export function graphOf(at: At): string | undefined {
  return at.pointer?.replace(/\/nodes\/\d+$/, "");
}
