import { graphOf } from "./at";
import { BoundedList } from "./boundedList";
import type { Answer, Draft, Entry, NodeRun, Question, RunSummary, Visit } from "./messages";
import type { At, Event, Part, RunEvents, RunStarted, VisitParams } from "./protocol";

const maxEntries = 500;
const maxEntryCharacters = 16_000_000;
const maxVisits = 500;
const shownDraftLength = 10_000;
const topicLength = 40;

const statusOfEnd: Record<Required<Event>["reason"], string> = {
  done: "done",
  stalled: "stalled",
  waiting: "stopped",
  error: "failed",
  cancelled: "stopped",
  "step-limit": "stopped",
  timeout: "stopped",
};

/** What is remembered of one run, in bounded memory however long it goes on. */
export class Run {
  readonly entries = new BoundedList<Entry>(maxEntries, maxEntryCharacters);
  readonly visits = new BoundedList<Visit>(maxVisits);
  /** The open questions, oldest first. */
  readonly questions = new Map<number, { question: Question; reply: (answer: Answer) => void }>();
  end?: Event;
  /** The visit whose values the panel shows. */
  inspected?: Omit<VisitParams, "run">;
  /** Its values are gone, and its number may now be another run's. */
  lostServer = false;
  /** It has been saved as a test. */
  isSaved = false;
  /** A later run has taken over its journal. */
  hasGoneOn = false;

  private readonly nodeRunsByFile = new Map<string, Map<string, NodeRun>>();
  private readonly startedAt = Date.now();
  private topic?: string;
  private doing?: { at: At; waitsFor?: string; since: number };
  private current?: NodeRun;
  /** The path at which the debugger holds the run, innermost first. */
  private pausedAt: At[] = [];
  /** The latest answer of a model. It becomes an entry when something follows it, unless that is an output with its text. */
  private draft?: Draft & { isWhole: boolean };
  private visitCount = 0;
  private gaveOutput = false;

  /** `id` is the extension's own, since the server's numbers start over when it restarts. */
  constructor(
    readonly id: number,
    readonly started: RunStarted,
  ) {
    if (this.isOfOneNode) this.inspected = { visit: 1 };
  }

  get isOfOneNode(): boolean {
    return this.started.again.command === "bgl.runNode";
  }

  get canGoOn(): boolean {
    return !!this.end?.goOn && !this.lostServer && !this.hasGoneOn;
  }

  get shownDraft(): Draft | undefined {
    if (!this.draft?.text) return undefined;
    const { text } = this.draft;
    return { ...this.draft, text: text.length > shownDraftLength ? `…${text.slice(1 - shownDraftLength)}` : text };
  }

  get summary(): RunSummary {
    const [open] = this.questions;
    const status = this.end ? this.statusOf(this.end) : open ? "waiting" : this.pausedAt.length > 0 ? "paused" : "running";
    const { id, startedAt, topic, doing } = this;
    return {
      id,
      title: this.started.title,
      startedAt,
      topic,
      activity: doing && status === "running" ? { at: doing.at, waitsFor: doing.waitsFor, elapsedMs: Date.now() - doing.since } : undefined,
      status,
      ended: !!this.end,
      saveable: !!this.end?.saveable && !this.lostServer && !this.isSaved,
      canGoOn: this.canGoOn,
      question: open && { ...open[1].question, id: open[0] },
    };
  }

  nodeRuns(uri: string): NodeRun[] {
    const nodeRuns = new Map(this.nodeRunsByFile.get(uri));
    for (const at of this.pausedAt) {
      const graph = graphOf(at);
      if (graph === undefined || at.node === undefined || at.location?.uri !== uri) continue;
      const key = keyOf(graph, at.node);
      // The visit is still to come, and its wire is lit already.
      nodeRuns.set(key, { graph, node: at.node, first: 0, ...nodeRuns.get(key), last: this.visitCount + 1, state: "paused" });
    }
    return [...nodeRuns.values()];
  }

  /** Where the debugger has stopped the run. */
  get stop(): At | undefined {
    return this.pausedAt[0];
  }

  /** Takes back the marks of a stall or a failure once a file of the run is edited, and says whether there were any. */
  outdateMarks(uri: string): boolean {
    if (!this.end || !this.nodeRunsByFile.has(uri)) return false;
    const marked = [...this.nodeRunsByFile.values()].flatMap((inFile) => [...inFile.values()].filter(({ state }) => state));
    for (const nodeRun of marked) nodeRun.state = undefined;
    return marked.length > 0;
  }

  record({ events, dropped = {} }: Omit<RunEvents, "run">): void {
    const skipped = (["outputs", "logs"] as const).flatMap((kind) => (dropped[kind] ? [`${dropped[kind]} ${kind}`] : []));
    if (skipped.length > 0) this.entries.add({ event: "gap", text: `${skipped.join(" and ")} came too fast to show` });
    for (const event of events) this.recordEvent(event);
  }

  /** Notes that a question was answered, so that the time it was open does not count as the node's. */
  resume(): void {
    if (this.doing) this.doing.since = Date.now();
  }

  /** A run that is done has not gone well if it gave nothing, or if its test's case has failed. */
  private statusOf({ reason = "done", case: debugged }: Event): string {
    if (debugged) return debugged.failures.length > 0 ? "case failed" : "case passed";
    return reason === "done" && !this.gaveOutput ? "no output" : statusOfEnd[reason];
  }

  private recordEvent(event: Event): void {
    const at: At = { node: event.node, nodeTitle: event.nodeTitle, path: event.path, pointer: event.pointer, location: event.location };
    this.pausedAt = event.event === "pause" ? [at, ...(event.callers ?? [])] : [];
    switch (event.event) {
      case "pause":
        if (this.current) this.current.state = undefined;
        break;
      case "visit":
        this.visitCount = event.visit ?? this.visitCount + 1;
        this.visits.add({ ...at, number: this.visitCount });
        this.moveTo(at);
        this.doing = { at, since: Date.now() };
        break;
      case "wait":
        this.doing = { at, waitsFor: event.text, since: Date.now() };
        break;
      case "delta":
        if (event.reset) this.draft = undefined;
        if (this.draft?.isWhole) this.keepDraft();
        this.draft = { ...at, text: (this.draft?.text ?? "") + (event.text ?? ""), isWhole: !!event.last };
        break;
      case "input":
      case "output": {
        this.keepDraft(event.parts);
        const characters = event.parts?.reduce((sum, part) => sum + (part.data ?? part.text).length, 0);
        this.entries.add({ ...at, event: event.event, parts: event.parts }, characters);
        if (event.event === "input") this.topic ??= topicOf(event.parts ?? []);
        this.gaveOutput ||= event.event === "output";
        break;
      }
      case "log":
        this.entries.add({ ...event, event: "log" }, event.text?.length);
        break;
      case "end":
        // Stalls are outlined only in a run that ran out of work with no output. In others they may be untaken branches.
        this.finish(event.reason === "stalled" || (event.reason === "done" && !this.gaveOutput) ? event : { ...event, stalled: undefined });
    }
  }

  /** `next` are the parts that follow. An answer that is still growing stays below them. */
  private keepDraft(next?: Part[]): void {
    if (!this.draft || (next && !this.draft.isWhole)) return;
    const text = this.draft.text.trim();
    if (text !== "" && !next?.some((part) => part.text.includes(text))) this.entries.add({ ...this.draft, event: "draft" }, text.length);
    this.draft = undefined;
  }

  private moveTo(at: At): void {
    const nodeRun = this.nodeRun(at);
    if (!nodeRun) return;
    if (this.current) this.current.state = undefined;
    this.current = nodeRun;
    nodeRun.state = "current";
    nodeRun.first ||= this.visitCount;
    nodeRun.last = this.visitCount;
  }

  private finish(end: Event): void {
    this.end = end;
    this.keepDraft();
    this.entries.add({ ...end, event: "end", status: this.statusOf(end) });
    if (this.current) this.current.state = undefined;
    const mark = (at: At, state: NodeRun["state"]) => {
      const nodeRun = this.nodeRun(at);
      if (nodeRun) nodeRun.state = state;
    };
    for (const stalled of end.stalled ?? []) mark(stalled, "stalled");
    if (end.reason === "error") for (const at of [end, ...(end.steps ?? []).flatMap(({ links }) => links)]) mark(at, "failed");
    for (const { reply } of this.questions.values()) reply(null);
  }

  private nodeRun(at: At): NodeRun | undefined {
    const graph = graphOf(at);
    if (graph === undefined || at.node === undefined || !at.location) return undefined;
    const inFile = this.nodeRunsByFile.get(at.location.uri) ?? new Map<string, NodeRun>();
    this.nodeRunsByFile.set(at.location.uri, inFile);
    const key = keyOf(graph, at.node);
    const nodeRun = inFile.get(key) ?? { graph, node: at.node, first: 0, last: 0 };
    inFile.set(key, nodeRun);
    return nodeRun;
  }
}

function keyOf(graph: string, node: string): string {
  return JSON.stringify([graph, node]);
}

function topicOf(parts: Part[]): string | undefined {
  const words = parts.map(({ text }) => text.slice(0, 4 * topicLength)).join(" ");
  const characters = Array.from(words.replace(/\s+/g, " ").trim());
  return characters.slice(0, topicLength).join("") + (characters.length > topicLength ? "…" : "") || undefined;
}
