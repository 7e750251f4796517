import type * as vscode from "vscode";
import type { InputAnswer, InputRequest, RunStarted } from "./protocol";

const storageKey = "answers";
const maxFields = 200;
const maxCharacters = 10_000;

/**
 * The first answer that each field last got in a run, which outlives the server and the window. It is kept in
 * SecretStorage, since people type keys and private text into forms.
 */
export class Answers {
  constructor(private readonly storage: vscode.SecretStorage) {}

  /** Pre-fills a form, has it asked, and remembers what is typed. */
  async around(run: RunStarted, request: InputRequest, ask: (request: InputRequest) => Promise<InputAnswer | null>): Promise<InputAnswer | null> {
    if (request.repeated) return ask(request);
    const keyOf = (field: string) => JSON.stringify([run.uri, run.graph, request.path, field]);
    const before = request.problem ? undefined : await this.load();
    const answer = await ask({ ...request, fields: request.fields.map((field) => ({ ...field, text: before?.get(keyOf(field.name)) ?? field.text })) });
    if (answer) {
      const texts = await this.load();
      for (const [name, text] of Object.entries(answer.texts)) {
        texts.delete(keyOf(name));
        if (text.length <= maxCharacters) texts.set(keyOf(name), text);
      }
      // A run goes on where nothing can be stored.
      await this.storage.store(storageKey, JSON.stringify([...texts].slice(-maxFields))).then(undefined, () => undefined);
    }
    return answer;
  }

  async forget(): Promise<void> {
    await this.storage.delete(storageKey);
  }

  private async load(): Promise<Map<string, string>> {
    const stored = await this.storage.get(storageKey).then(undefined, () => undefined);
    return new Map(stored ? (JSON.parse(stored) as [string, string][]) : []);
  }
}
