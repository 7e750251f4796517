import * as vscode from "vscode";
import { boardLanguage } from "./server";

/** Opens the suggestions when a completion, or Tab in a snippet, leaves the cursor in an empty string or after a folder. */
export function suggestAtBlank({ textEditor, kind }: vscode.TextEditorSelectionChangeEvent): void {
  const { document, selection } = textEditor;
  const movedByHand = kind === vscode.TextEditorSelectionChangeKind.Keyboard || kind === vscode.TextEditorSelectionChangeKind.Mouse;
  if (movedByHand || document.languageId !== boardLanguage || !selection.isEmpty || selection.active.character === 0) return;
  const around = document.getText(new vscode.Range(selection.active.translate(0, -1), selection.active.translate(0, 1)));
  if (around === '""' || around === '/"') void vscode.commands.executeCommand("editor.action.triggerSuggest", { auto: true });
}
