import type { Loaded, RunPanelAction } from "../../messages";

const vscode = acquireVsCodeApi();

export function send(action: RunPanelAction | Loaded): void {
  vscode.postMessage(action);
}
