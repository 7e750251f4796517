import * as vscode from "vscode";

/** Notifications turn `[text](command:…)` into a link. A zero-width space keeps a board's text from doing so. */
export function plain(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}

export function messageOf(error: unknown): string {
  return plain(error instanceof Error ? error.message : String(error));
}

export function showError(error: unknown): void {
  void vscode.window.showErrorMessage(messageOf(error));
}

export async function explainTrust(): Promise<void> {
  const choice = await vscode.window.showWarningMessage("Boards run only in a trusted workspace.", "Manage Workspace Trust");
  if (choice) await vscode.commands.executeCommand("workbench.trust.manage");
}
