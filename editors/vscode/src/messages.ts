// What the extension and its two webviews say to each other.
import type { Position, Range } from "vscode-languageclient";
import type { At, Event, Graph, HostAnswer, HostRequest, InputAnswer, InputRequest, SecretAnswer, SecretRequest } from "./protocol";

export type Question =
  | { kind: "input"; request: InputRequest }
  | { kind: "secret"; request: SecretRequest; stored: boolean }
  | { kind: "host"; request: HostRequest };

export interface Answers {
  input: InputAnswer;
  secret: SecretAnswer | { useStored: true };
  host: HostAnswer;
}

export type Answer = Answers[keyof Answers] | null;

export type Entry = (Event & { event: Exclude<Event["event"], "visit"> }) | { event: "gap"; text: string };

export type Visit = At & { number: number };

/** The new items of a bounded list, and how many items in all it now holds and has let go. */
export interface Tail<T> {
  added: T[];
  kept: number;
  forgotten: number;
}

export interface RunSummary {
  id: number;
  title: string;
  status: string;
  ended: boolean;
  question?: Question & { id: number };
}

export interface RunPanelUpdate {
  runs: RunSummary[];
  selected: number;
  /** The lists start over, since the panel is new or shows another run. */
  fresh: boolean;
  entries: Tail<Entry>;
  visits: Tail<Visit>;
}

export type RunPanelAction =
  | { type: "drawn" | "stop" | "again" }
  | { type: "select"; run: number }
  | { type: "answer"; question: number; answer: Answer }
  | { type: "reveal"; at: At }
  | { type: "copy"; text: string }
  | { type: "open"; text: string; language: string };

/** What a run did at one node. `first` and `last` are the numbers of its visits. */
export interface Footprint {
  graph: string;
  node: string;
  first: number;
  last: number;
  state?: "current" | "failed" | "stalled";
}

export type GraphUpdate =
  | { type: "graphs"; uri: string; graphs: Graph[] }
  | { type: "path"; footprints: Footprint[] }
  | { type: "cursor"; position: Position };

export interface GraphAction {
  type: "reveal";
  range: Range;
}

/** Every webview says this first. It does so again when VS Code has rebuilt it. */
export interface Loaded {
  type: "loaded";
}
