import * as vscode from "vscode";
import { ErrorCodes, ExecuteCommandRequest, LanguageClient, ResponseError } from "vscode-languageclient/node";
import { capabilities, jsonSync, provideCompletionItem, provideRenameEdits, schemes } from "./features";
import { explainTrust, plain, showError } from "./notify";
import type { ClientNotifications, ClientRequests, DocumentKind, Graphs, Target } from "./protocol";
import type { Run } from "./run";
import { stringDocuments } from "./strings";
import { traceChannel } from "./trace";

export const boardLanguage = "bgl";

/** The connection to bglls. The language client restarts it after a crash, up to four times in three minutes. */
export class Server {
  private client?: LanguageClient;
  private restarting = Promise.resolve();
  /** Whether the client came up. A restart does not wait for this, so that a program that never answers can be replaced. */
  private started = Promise.resolve(false);
  private readonly log = vscode.window.createOutputChannel("BGL", { log: true });
  /** Documents that were given the board language. A user who changes it back is not overruled. */
  private readonly madeBoards = new WeakSet<vscode.TextDocument>();

  /** `listen` adds handlers to each new client. */
  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly listen: (client: LanguageClient) => void,
  ) {
    context.subscriptions.push(
      this.log,
      vscode.workspace.onDidChangeConfiguration((change) => {
        if (change.affectsConfiguration("bgl.server.path")) void this.restart();
      }),
      vscode.workspace.onDidGrantWorkspaceTrust(async () => (await this.connected()).sendNotification("bgl/trust", { trusted: true })),
    );
  }

  restart(): Promise<void> {
    this.restarting = this.restarting.then(() => this.stop()).then(() => this.start());
    return this.restarting;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // The client ends a server that does not answer, and logs why.
    await client?.dispose().catch(() => undefined);
  }

  serves(uri: vscode.Uri): boolean {
    return schemes.includes(uri.scheme);
  }

  async request<M extends keyof ClientRequests>(method: M, params: ClientRequests[M]["params"]): Promise<ClientRequests[M]["result"]> {
    return (await this.connected()).sendRequest(method, params);
  }

  async notify<M extends keyof ClientNotifications>(method: M, params: ClientNotifications[M]["params"]): Promise<void> {
    await (await this.connected()).sendNotification(method, params);
  }

  async graphs(uri: vscode.Uri): Promise<Graphs> {
    await vscode.workspace.openTextDocument(uri);
    return this.request("bgl/graphs", { uri: uri.toString() });
  }

  async targets(uri: vscode.Uri, cursor?: vscode.Position): Promise<Target[]> {
    return this.request("bgl/targets", { uri: uri.toString(), position: cursor && { line: cursor.line, character: cursor.character } });
  }

  /** Runs a command of the server, and tells the user if it cannot start. */
  async execute(command: string, args?: unknown[]): Promise<unknown> {
    if (!vscode.workspace.isTrusted && ["bgl.run", "bgl.invoke", "bgl.debug"].includes(command)) {
      void explainTrust();
      return undefined;
    }
    try {
      return await (await this.connected()).sendRequest(ExecuteCommandRequest.type, { command, arguments: args });
    } catch (error) {
      if (!isConnectionLoss(error)) showError(error);
      return undefined;
    }
  }

  async stopRun({ started, end }: Run): Promise<void> {
    if (!end) await this.execute("bgl.stop", [{ uri: started.uri, run: started.run }]);
  }

  async runAgain(run: Run): Promise<void> {
    if (run.isOfOneNode && run.lostServer) throw new Error("The inputs of that node went with the server. Run the board again.");
    await this.stopRun(run);
    await this.execute(run.started.again.command, run.started.again.arguments);
  }

  private async connected(): Promise<LanguageClient> {
    await this.restarting;
    if (!(await this.started) || !this.client) throw new Error("The BGL server is not running. See the BGL output, then use BGL: Restart Server.");
    return this.client;
  }

  private start(): void {
    // VS Code leaves out an untrusted workspace's value, since the manifest lists this setting as restricted.
    const configured = vscode.workspace.getConfiguration("bgl").get<string>("server.path");
    const command = configured || this.context.asAbsolutePath(process.platform === "win32" ? "bin/bglls.exe" : "bin/bglls");
    const client = new LanguageClient(
      "bgl",
      "BGL",
      // Windows looks for a bare name in the working folder first, so that must not be the workspace.
      { command, options: { cwd: this.context.extensionPath } },
      {
        documentSelector: schemes.map((scheme) => ({ scheme, language: boardLanguage })),
        outputChannel: this.log,
        traceOutputChannel: traceChannel(this.log),
        middleware: { provideCompletionItem, provideRenameEdits, executeCommand: (name, args) => this.execute(name, args) },
      },
    );
    client.registerFeature(capabilities);
    client.registerFeature(jsonSync(client));
    client.registerFeature(stringDocuments(client));
    client.onNotification("bgl/documentKind", ({ uri, board }: DocumentKind) => {
      if (board) this.setBoardLanguage(uri);
    });
    this.listen(client);
    this.client = client;
    this.started = client.start().then(
      () => true,
      () => {
        if (this.client === client) void offerSettings(command);
        return false;
      },
    );
  }

  /** Moves a board that is named like any JSON file to the board language, where VS Code's JSON server lets go of it. */
  private setBoardLanguage(uri: string): void {
    const document = vscode.workspace.textDocuments.find((open) => open.uri.toString() === uri);
    if (!document || this.madeBoards.has(document)) return;
    this.madeBoards.add(document);
    if (document.languageId === "json") void vscode.languages.setTextDocumentLanguage(document, boardLanguage);
  }
}

/** The run panel and the language client already report a server that went away. */
function isConnectionLoss(error: unknown): boolean {
  return error instanceof ResponseError && error.code === ErrorCodes.PendingResponseRejected;
}

async function offerSettings(command: string): Promise<void> {
  const choice = await vscode.window.showErrorMessage(plain(`The BGL server ${command} did not start.`), "Open Settings");
  if (choice) await vscode.commands.executeCommand("workbench.action.openSettings", "bgl.server.path");
}
