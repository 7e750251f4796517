import * as vscode from "vscode";
import type { Answer, AnswerKinds, Question } from "./messages";
import type { NodeParams, RunEvents, RunStarted } from "./protocol";
import { Run } from "./run";

const maxEndedRuns = 10;

/** The runs of this window, oldest first, and the one that the run panel and the graph show. */
export class Runs {
  all: Run[] = [];
  selected?: Run;

  private lastRunId = 0;
  private lastQuestionId = 0;
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly asked = new vscode.EventEmitter<void>();
  private readonly inspectedNode = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  readonly onDidAsk = this.asked.event;
  readonly onDidInspectNode = this.inspectedNode.event;

  get live(): Run[] {
    return this.all.filter((run) => !run.end);
  }

  start(started: RunStarted): void {
    const oldest = this.all.filter((run) => run.end).slice(0, -maxEndedRuns);
    for (const run of this.all) run.hasGoneOn ||= run.started.run === started.goesOnWith;
    this.selected = new Run(++this.lastRunId, started);
    this.all = [...this.all.filter((run) => !oldest.includes(run)), this.selected];
    this.changed.fire();
  }

  record(batch: RunEvents): void {
    this.find(batch.run)?.record(batch);
    this.changed.fire();
  }

  /** Ends the runs of a server that is gone. */
  endAll(): void {
    for (const run of this.all) run.lostServer = true;
    for (const run of this.live) run.record({ events: [{ event: "end", reason: "cancelled", summary: "The run ended with the server." }] });
    this.changed.fire();
  }

  get(id: number): Run | undefined {
    return this.all.find((run) => run.id === id);
  }

  select(id: number): void {
    this.selected = this.get(id) ?? this.selected;
    this.changed.fire();
  }

  /** Shows the values of a visit of the selected run, or of none. */
  inspect(visit?: number): void {
    if (this.selected) this.selected.inspected = visit === undefined ? undefined : { visit };
    this.changed.fire();
  }

  /** Shows the values of a node's last visit, if the selected run made one. From a run of one node it goes back to a whole run. */
  inspectNode(node: NodeParams): void {
    const { selected } = this;
    const whole = selected?.isOfOneNode ? this.all.findLast((run) => !run.isOfOneNode && run.started.uri === selected.started.uri) : undefined;
    const run = [selected, whole].find((other) => other?.nodeRuns(node.uri).some(({ graph, node: id, last }) => graph === node.graph && id === node.id && last > 0));
    if (!run) return;
    run.inspected = { node };
    this.select(run.id);
    this.inspectedNode.fire();
  }

  setSaved(run: Run, isSaved: boolean): void {
    run.isSaved = isSaved;
    this.changed.fire();
  }

  noteEdit({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (contentChanges.length > 0 && this.all.filter((run) => run.outdateMarks(document.uri.toString())).length > 0) this.changed.fire();
  }

  /** Puts a question to the user, and leaves the selection as it is. The answer is null if they refuse, or if the run ends first. */
  ask<Q extends Question>(question: Q, token: vscode.CancellationToken): Promise<AnswerKinds[Q["kind"]] | null> {
    const run = this.find(question.request.run);
    if (!run || token.isCancellationRequested) return Promise.resolve(null);
    return new Promise((resolve) => {
      const id = ++this.lastQuestionId;
      const reply = (answer: Answer) => {
        cancellation.dispose();
        run.questions.delete(id);
        run.resume();
        this.changed.fire();
        resolve(answer as AnswerKinds[Q["kind"]] | null);
      };
      const cancellation = token.onCancellationRequested(() => reply(null));
      run.questions.set(id, { question, reply });
      this.changed.fire();
      this.asked.fire();
    });
  }

  answer(question: number, answer: Answer): void {
    for (const run of this.live) run.questions.get(question)?.reply(answer);
  }

  /** The live run that has this number at the server. */
  find(serverRun: number): Run | undefined {
    return this.live.find((run) => run.started.run === serverRun);
  }
}
