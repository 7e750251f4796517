import type * as vscode from "vscode";
import type { LastAnswer, Remember } from "./protocol";

const storageKey = "lastAnswers";
/** An earlier version kept answers under this key, passwords among them. */
const unsafeKey = "answers";
const maxBoards = 50;

/** Stores each board's last answers, as the server gives them. They are in SecretStorage, since people type private text into forms. */
export class Answers {
  private changing: Promise<unknown>;

  constructor(private readonly storage: vscode.SecretStorage) {
    this.changing = Promise.resolve(storage.delete(unsafeKey)).catch(() => undefined);
  }

  async recall(uri: string): Promise<LastAnswer[]> {
    await this.changing;
    return (await this.load()).get(uri) ?? [];
  }

  remember({ uri, answers }: Remember): Promise<unknown> {
    return this.inTurn(async () => {
      const byBoard = await this.load();
      byBoard.delete(uri);
      byBoard.set(uri, answers);
      await this.storage.store(storageKey, JSON.stringify([...byBoard].slice(-maxBoards)));
    });
  }

  forget(): Promise<unknown> {
    return this.inTurn(() => this.storage.delete(storageKey));
  }

  /** Changes are made one at a time. If one cannot be stored, the run still goes on. */
  private inTurn(change: () => Thenable<void>): Promise<unknown> {
    this.changing = this.changing.then(change).catch(() => undefined);
    return this.changing;
  }

  private async load(): Promise<Map<string, LastAnswer[]>> {
    const stored = await this.storage.get(storageKey).then(undefined, () => undefined);
    return new Map(stored ? (JSON.parse(stored) as [string, LastAnswer[]][]) : []);
  }
}
