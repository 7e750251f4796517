// What the extension and the run panel say to each other. The graph's messages are in graphMessages.ts.
import type { At, Event, HostAnswer, HostRequest, InputAnswer, InputRequest, SecretAnswer, SecretRequest, VisitDetails } from "./protocol";

export type Question =
  | { kind: "input"; request: InputRequest }
  | { kind: "secret"; request: SecretRequest; stored: boolean }
  | { kind: "host"; request: HostRequest };

export interface AnswerKinds {
  input: InputAnswer;
  secret: SecretAnswer | { useStored: true };
  host: HostAnswer;
}

export type Answer = AnswerKinds[keyof AnswerKinds] | null;

export type Entry = (Event & { event: "input" | "output" | "log" }) | (Event & { event: "end"; status: string }) | { event: "gap"; text: string } | (Draft & { event: "draft" });

/** A model's answer as it was streamed. */
export type Draft = At & { text: string };

export type Visit = At & { number: number };

/** The new items of a bounded list, and how many items in all it now holds and has let go. */
export interface Tail<T> {
  added: T[];
  kept: number;
  forgotten: number;
}

/** What a run is doing while it asks nothing. */
export interface Activity {
  at: At;
  waitsFor?: string;
  elapsedMs: number;
}

export interface RunSummary {
  id: number;
  title: string;
  /** In milliseconds since 1970. */
  startedAt: number;
  /** The start of the first answer that it got. */
  topic?: string;
  activity?: Activity;
  status: string;
  ended: boolean;
  saveable: boolean;
  canGoOn: boolean;
  question?: Question & { id: number };
}

export interface RunPanelUpdate {
  type: "update";
  runs: RunSummary[];
  selected: number;
  /** The lists start over, since the panel is new or shows another run. */
  fresh: boolean;
  entries: Tail<Entry>;
  visits: Tail<Visit>;
  /** The end of the answer that is growing. */
  draft?: Draft;
}

/** The visit whose values are shown. There are no `details` while none is. */
export interface Inspection {
  type: "inspection";
  details?: VisitDetails;
  /** Its run has ended. */
  ended: boolean;
}

/** The files that the user picked for a field, as paths from the board. */
export interface PickedFiles {
  type: "picked";
  question: number;
  field: string;
  paths: string[];
}

export type RunPanelAction =
  | { type: "drawn" }
  | { type: "select" | "stop" | "again" | "goOn" | "resend" | "saveTest"; run: number }
  | { type: "pickFiles"; run: number; question: number; field: string }
  | { type: "answer"; question: number; answer: Answer }
  | { type: "reveal"; at: At }
  /** These are about a visit of the run that is shown. Without one, "inspect" closes the values. */
  | { type: "inspect"; visit?: number }
  | { type: "runNode" | "openVisit"; visit: number }
  | { type: "openString"; arguments?: unknown[] }
  | { type: "copy"; text: string }
  | { type: "open"; text: string; language: string };

/** What a run did at one node. `first` and `last` are the numbers of its visits. */
export interface NodeRun {
  graph: string;
  node: string;
  first: number;
  last: number;
  state?: "current" | "paused" | "failed" | "stalled";
}

/** Every webview says this first. It does so again when VS Code has rebuilt it. */
export interface Loaded {
  type: "loaded";
}
