// A string of a board, opened as a document. The server writes the file, and puts it back in the board when it is saved.
import * as vscode from "vscode";
import { TextDocumentSyncKind, type BaseLanguageClient, type StaticFeature } from "vscode-languageclient";
import { stateless } from "./features";
import { showError } from "./notify";
import type { StringDocument } from "./protocol";
import { graphGroup } from "./reveal";

const documentsEndingIn = (extensions: string) => [{ scheme: "file", pattern: `**/bglls/strings/*/*.${extensions}` }];

/** Shows these documents to the server. It is not offered as their formatter, so the one of their own language stays. */
export function stringDocuments(client: BaseLanguageClient): StaticFeature {
  client.onNotification("bgl/showString", (opened: StringDocument) => void show(opened).catch(showError));
  // VS Code reloads a file that has changed on disk by itself.
  client.onNotification("bgl/reloadString", () => undefined);
  client.onNotification("bgl/saveBoard", ({ board }: StringDocument) => void save(vscode.Uri.parse(board)).catch(showError));
  return {
    ...stateless,
    initialize({ completionProvider, codeActionProvider, semanticTokensProvider }) {
      // JSON files are synchronized already, and a second registration would send each change twice.
      const sync = { id: "strings", registerOptions: { documentSelector: documentsEndingIn("{js,jsonata,md,txt}"), syncKind: TextDocumentSyncKind.Incremental as TextDocumentSyncKind } };
      client.getFeature("textDocument/didOpen").register(sync);
      client.getFeature("textDocument/didChange").register(sync);
      client.getFeature("textDocument/didClose").register(sync);

      const withOptions = (options?: object | boolean) => ({
        id: "strings",
        registerOptions: { ...(typeof options === "object" ? options : {}), documentSelector: documentsEndingIn("*") },
      });
      client.getFeature("textDocument/didSave").register(withOptions());
      client.getFeature("textDocument/completion").register(withOptions(completionProvider));
      client.getFeature("textDocument/codeAction").register(withOptions(codeActionProvider));
      client.getFeature("textDocument/hover").register(withOptions());
      client.getFeature("textDocument/definition").register(withOptions());
      client.getFeature("textDocument/references").register(withOptions());
      client.getFeature("textDocument/rename").register(withOptions({ prepareProvider: true }));
      if (semanticTokensProvider) {
        // A document has one source of these, and JavaScript's is the editor's own.
        const registerOptions = { ...semanticTokensProvider, documentSelector: documentsEndingIn("{jsonata,md}") };
        client.getFeature("textDocument/semanticTokens").register({ id: "strings", registerOptions });
      }
    },
  };
}

/** A board that has no file yet is left as it is, since saving it would open a dialog. */
async function save(board: vscode.Uri): Promise<void> {
  if (board.scheme === "file") await (await vscode.workspace.openTextDocument(board)).save();
}

/** Shows the document where it is open already, or else to the right of its board, but never over the graph. */
async function show({ uri, board, position }: StringDocument): Promise<void> {
  const columnOf = (file: string) => {
    const isOfFile = ({ input }: vscode.Tab) => input instanceof vscode.TabInputText && input.uri.toString() === vscode.Uri.parse(file).toString();
    return vscode.window.tabGroups.all.find(({ tabs }) => tabs.some(isOfFile))?.viewColumn;
  };
  const cursor = new vscode.Position(position.line, position.character);
  const boardColumn = columnOf(board) ?? vscode.ViewColumn.One;
  const nextColumn = vscode.window.tabGroups.all.find((group) => group.viewColumn > boardColumn)?.viewColumn;
  const graphColumn = graphGroup()?.viewColumn;
  const beside = graphColumn !== undefined && nextColumn === graphColumn ? boardColumn : nextColumn;
  const viewColumn = columnOf(uri) ?? beside ?? vscode.ViewColumn.Beside;
  await vscode.window.showTextDocument(vscode.Uri.parse(uri), { viewColumn, selection: new vscode.Range(cursor, cursor), preview: false });
}
