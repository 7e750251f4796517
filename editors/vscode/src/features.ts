// Where this client differs from a stock language client.
import * as vscode from "vscode";
import { TextDocumentSyncKind, type BaseLanguageClient, type Middleware, type StaticFeature } from "vscode-languageclient";
import { messageOf } from "./notify";

export const schemes = ["file", "untitled"];

export const stateless: StaticFeature = {
  fillClientCapabilities: () => undefined,
  initialize: () => undefined,
  getState: () => ({ kind: "static" }),
  clear: () => undefined,
};

/** Asks for the custom messages. */
export const capabilities: StaticFeature = {
  ...stateless,
  fillClientCapabilities(declared) {
    declared.experimental = { bgl: { trusted: vscode.workspace.isTrusted, debug: true, remembers: true } };
  },
};

/**
 * Shows JSON files to the server, which knows the boards among them, without offering it as their formatter or completer:
 * a second formatter alone would make VS Code ask which one to use. Only bgl.config.json gets its completions and hovers.
 */
export function jsonSync(client: BaseLanguageClient): StaticFeature {
  return {
    ...stateless,
    initialize({ completionProvider }) {
      const documentSelector = schemes.map((scheme) => ({ scheme, language: "json" }));
      const registration = { id: "json", registerOptions: { documentSelector, syncKind: TextDocumentSyncKind.Incremental as TextDocumentSyncKind } };
      client.getFeature("textDocument/didOpen").register(registration);
      client.getFeature("textDocument/didChange").register(registration);
      client.getFeature("textDocument/didClose").register(registration);

      const config = [{ scheme: "file", language: "json", pattern: "**/bgl.config.json" }];
      client.getFeature("textDocument/completion").register({ id: "config", registerOptions: { ...completionProvider, documentSelector: config } });
      client.getFeature("textDocument/hover").register({ id: "config", registerOptions: { documentSelector: config } });
    },
  };
}

/** Leaves out what VS Code offers too: `$schema` in a JSON file, and all but ports and their members in JavaScript. */
export const provideCompletionItem: Middleware["provideCompletionItem"] = async (document, position, context, token, next) => {
  const list = await next(document, position, context, token);
  if (!list || Array.isArray(list)) return list;
  if (document.languageId === "json") list.items = list.items.filter(({ label }) => label !== "$schema");
  if (document.languageId === "javascript") list.items = list.items.filter(({ kind }) => kind === vscode.CompletionItemKind.Field);
  return list;
};

/** A refused rename quotes the board, and VS Code shows the refusal as a notification. */
export const provideRenameEdits: Middleware["provideRenameEdits"] = async (document, position, name, token, next) => {
  try {
    return await next(document, position, name, token);
  } catch (error) {
    throw error instanceof vscode.CancellationError ? error : new Error(messageOf(error), { cause: error });
  }
};
