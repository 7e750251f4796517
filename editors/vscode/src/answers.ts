import type * as vscode from "vscode";
import type { At, Event, InputAnswer, InputRequest, RunStarted } from "./protocol";

const storageKey = "answers";
const maxFields = 200;
const maxCharacters = 10_000;

/**
 * The first answer that each field last got in a run, which outlives the server and the window. It is kept in
 * SecretStorage, since people type keys and private text into forms.
 */
export class Answers {
  private changing = Promise.resolve();

  constructor(private readonly storage: vscode.SecretStorage) {}

  /** Pre-fills a form, has it asked, and remembers what is typed. */
  async around(run: RunStarted, request: InputRequest, ask: (request: InputRequest) => Promise<InputAnswer | null>): Promise<InputAnswer | null> {
    if (request.repeated) return ask(request);
    const before = request.problem ? undefined : await this.load();
    const answer = await ask({ ...request, fields: request.fields.map((field) => ({ ...field, text: before?.get(keyOf(run, request, field.name)) ?? field.text })) });
    if (answer) {
      await this.change((texts) => {
        for (const [name, text] of Object.entries(answer.texts)) {
          texts.delete(keyOf(run, request, name));
          if (text.length <= maxCharacters) texts.set(keyOf(run, request, name), text);
        }
      });
    }
    return answer;
  }

  /** Forgets the answers in which the run has masked a secret, so that no form shows it. */
  async dropSecrets(run: RunStarted, events: Event[]): Promise<void> {
    for (const event of events.filter(({ event }) => event === "input")) {
      const ports = (event.parts ?? []).filter(({ text }) => text.includes("***")).map(({ port }) => port);
      // The field named "" holds all the ports of an input that has no schema.
      if (ports.length > 0) await this.change((texts) => [...ports, ""].forEach((port) => texts.delete(keyOf(run, event, port))));
    }
  }

  async forget(): Promise<void> {
    await this.storage.delete(storageKey);
  }

  /** Changes are made one at a time. If one cannot be stored, the run still goes on. */
  private change(edit: (texts: Map<string, string>) => void): Promise<void> {
    const next = async () => {
      const texts = await this.load();
      edit(texts);
      await this.storage.store(storageKey, JSON.stringify([...texts].slice(-maxFields)));
    };
    this.changing = this.changing.then(next).catch(() => undefined);
    return this.changing;
  }

  private async load(): Promise<Map<string, string>> {
    const stored = await this.storage.get(storageKey).then(undefined, () => undefined);
    return new Map(stored ? (JSON.parse(stored) as [string, string][]) : []);
  }
}

function keyOf(run: RunStarted, input: At, field: string): string {
  return JSON.stringify([run.uri, run.graph, input.path, field]);
}
