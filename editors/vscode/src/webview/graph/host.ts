// The page's link to the extension.
import type { GraphRequests, GraphUpdate } from "../../graphMessages";
import type { Point } from "../../protocol";

/** A graph, by its file and its key. */
export interface Address {
  uri: string;
  key: string;
}

/** What VS Code keeps from one start to the next. */
interface Saved extends Partial<Address> {
  /** The nodes whose callees were opened to get here, outermost first. */
  callers?: (Address & { title: string; node: string })[];
  /** Where the page put the nodes that have no position in the text, for the latest graphs. */
  placed?: (Address & { positions: [string, Point][]; spread: number })[];
}

const vscode = acquireVsCodeApi<Saved>();
export const saved: Saved = vscode.getState() ?? {};

export function save(change: Saved): void {
  vscode.setState(Object.assign(saved, change));
}

const waiting = new Map<number, (result: unknown) => void>();
let lastId = 0;

/** Gives undefined where the request failed. The user has then been told why. */
export function ask<Name extends keyof GraphRequests>(type: Name, ...args: Parameters<GraphRequests[Name]>): Promise<ReturnType<GraphRequests[Name]> | undefined> {
  const id = ++lastId;
  vscode.postMessage({ type, id, uri: saved.uri, args });
  return new Promise((resolve) => waiting.set(id, resolve as (result: unknown) => void));
}

export function listen(receive: (update: Exclude<GraphUpdate, { type: "reply" }>) => void): void {
  window.addEventListener("message", ({ data }: MessageEvent<GraphUpdate>) => {
    if (data.type !== "reply") {
      receive(data);
      return;
    }
    waiting.get(data.id)?.(data.result);
    waiting.delete(data.id);
  });
  vscode.postMessage({ type: "loaded" });
}
