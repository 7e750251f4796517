import * as path from "node:path";
import * as vscode from "vscode";
import { pickTarget } from "./commands";
import { showError } from "./notify";
import type { DebugMessage, StartDebugging } from "./protocol";
import { boardLanguage, type Server } from "./server";
import { isTestFile } from "./testing";

const debugType = "bgl";

/** Connects VS Code's debugger to the adapter within the server, whose runs show in the run panel like any other. */
export class Debugging implements vscode.DebugConfigurationProvider, vscode.DebugAdapterDescriptorFactory {
  private readonly sessions = new Map<number, vscode.EventEmitter<vscode.DebugProtocolMessage>>();
  private lastSession = 0;

  constructor(private readonly server: Server) {}

  register(): vscode.Disposable[] {
    return [vscode.debug.registerDebugConfigurationProvider(debugType, this), vscode.debug.registerDebugAdapterDescriptorFactory(debugType, this)];
  }

  async start({ launch }: StartDebugging): Promise<void> {
    const given = launch as { program: string; case?: string };
    const uri = /^(file|untitled):/.test(given.program) ? vscode.Uri.parse(given.program) : vscode.Uri.file(given.program);
    await vscode.debug.startDebugging(vscode.workspace.getWorkspaceFolder(uri), configurationOf(given.case ?? path.posix.basename(uri.path), given));
  }

  receive({ session, message }: DebugMessage): void {
    if (message) this.sessions.get(session)?.fire(JSON.parse(message) as vscode.DebugProtocolMessage);
  }

  /** Ends the sessions of a server that is gone. */
  endAll(): void {
    const ended = [...this.sessions.values()];
    this.sessions.clear();
    for (const toEditor of ended) toEditor.fire({ type: "event", seq: 0, event: "terminated" });
  }

  provideDebugConfigurations(): vscode.DebugConfiguration[] {
    return [{ type: debugType, request: "launch", name: "Debug the board", program: "${file}" }];
  }

  /** Without a launch.json, F5 gives an empty configuration. It stands for the board in the editor, or the case at the cursor. */
  async resolveDebugConfiguration(_: unknown, configuration: vscode.DebugConfiguration): Promise<vscode.DebugConfiguration | undefined> {
    if (configuration.program !== undefined || configuration.literal !== undefined) return configuration;
    const document = vscode.window.activeTextEditor?.document;
    if (document?.languageId !== boardLanguage) {
      void vscode.window.showWarningMessage("Open a board to debug it.");
      return undefined;
    }
    if (isTestFile(document.uri)) {
      const name = await this.pickCase(document.uri);
      return name === undefined ? undefined : { ...configurationOf(name, { program: document.uri.toString(), case: name }), ...configuration };
    }
    const target = await pickTarget(this.server, document.uri);
    const launch = target && { program: document.uri.toString(), graph: target.graph, start: target.start };
    return launch && { ...configurationOf(path.posix.basename(document.uri.path), launch), ...configuration };
  }

  async resolveDebugConfigurationWithSubstitutedVariables(folder: vscode.WorkspaceFolder | undefined, configuration: vscode.DebugConfiguration): Promise<vscode.DebugConfiguration | undefined> {
    const { literal, ...substituted } = configuration;
    // A launch.json's "${file}" may be a test file.
    const active = vscode.window.activeTextEditor?.document.uri;
    if (active && isTestFile(active) && substituted.program === active.fsPath && substituted.case === undefined) {
      substituted.case = await this.pickCase(active);
      if (substituted.case === undefined) return undefined;
    }
    const launch = typeof literal === "string" ? (JSON.parse(Buffer.from(literal, "base64").toString()) as object) : {};
    // The Debug Console would cover the run panel, which asks for the inputs.
    return { cwd: folder?.uri.fsPath, internalConsoleOptions: "neverOpen", ...launch, ...substituted };
  }

  createDebugAdapterDescriptor(): vscode.DebugAdapterDescriptor {
    const session = ++this.lastSession;
    const toEditor = new vscode.EventEmitter<vscode.DebugProtocolMessage>();
    this.sessions.set(session, toEditor);
    const handleMessage = (message: vscode.DebugProtocolMessage) => {
      // VS Code waits for an answer to its last request, also when the server is gone.
      const refuse = () => {
        const { seq, command } = message as { seq: number; command: string };
        toEditor.fire({ type: "response", seq: 0, request_seq: seq, command, success: command === "disconnect", message: "The BGL server is not running." });
      };
      if (this.sessions.has(session)) this.server.notify("bgl/toAdapter", { session, message: JSON.stringify(message) }).catch(refuse);
      else refuse();
    };
    const end = new vscode.Disposable(() => {
      if (this.sessions.delete(session)) this.server.notify("bgl/toAdapter", { session }).catch(showError);
    });
    return new vscode.DebugAdapterInlineImplementation(Object.assign(end, { onDidSendMessage: toEditor.event, handleMessage }));
  }

  /** The name of the case at the cursor, or of the only one. Otherwise the user is asked. */
  private async pickCase(file: vscode.Uri): Promise<string | undefined> {
    const line = vscode.window.activeTextEditor?.selection.active.line ?? 0;
    const cases = (await this.server.request("bgl/listTests", { uri: file.toString() }))[0]?.cases ?? [];
    const atCursor = cases.find(({ range }) => range.start.line <= line && line <= range.end.line);
    if (cases.length === 0) void vscode.window.showWarningMessage("This file has no case to debug.");
    if (atCursor || cases.length <= 1) return (atCursor ?? cases[0])?.name;
    return vscode.window.showQuickPick(cases.map(({ name }) => name), { placeHolder: "Debug which case?" });
  }
}

/** Hides a board's text from VS Code's variables: a label such as `${command:…}` would otherwise run that command. */
function configurationOf(name: string, launch: object): vscode.DebugConfiguration {
  return { type: debugType, request: "launch", name: name.replaceAll("${", "$ {"), literal: Buffer.from(JSON.stringify(launch)).toString("base64") };
}
