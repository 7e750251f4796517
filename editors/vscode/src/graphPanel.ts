import * as path from "node:path";
import * as vscode from "vscode";
import type { GraphRequest, GraphUpdate } from "./graphMessages";
import { breakpointsIn, handlersFor } from "./graphRequests";
import type { Loaded } from "./messages";
import { showError } from "./notify";
import { loadPage } from "./page";
import type { At } from "./protocol";
import { graphGroup, graphViewType } from "./reveal";
import type { Runs } from "./runs";
import { boardLanguage, type Server } from "./server";

const redrawDelayMs = 150;

/** The graph editor. There is one, and it follows the board that was last in the active editor. */
export class GraphPanel implements vscode.WebviewPanelSerializer<{ uri?: string } | undefined> {
  private panel?: vscode.WebviewPanel;
  private uri?: vscode.Uri;
  private handlers?: ReturnType<typeof handlersFor>;
  /** Requests are done one at a time, so that each edit sees the one before. */
  private requests = Promise.resolve();
  private redraw?: NodeJS.Timeout;
  /** A hidden page is not drawn again until it is shown. */
  private isOutdated = false;
  /** The graph turns to each stop of the debugger once. */
  private shownStop?: At;
  /** These count the requests for graphs, whose replies may overtake each other. */
  private lastAsked = 0;
  private lastSent = 0;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly server: Server,
    private readonly runs: Runs,
  ) {}

  /** The board that is drawn, if the graph has the focus. */
  get activeBoard(): vscode.Uri | undefined {
    return this.panel?.active ? this.uri : undefined;
  }

  show(uri: vscode.Uri): void {
    if (this.panel) {
      const covers = vscode.window.activeTextEditor?.viewColumn === graphGroup()?.viewColumn;
      this.panel.reveal(covers ? vscode.ViewColumn.Beside : graphGroup()?.viewColumn, true);
    } else {
      const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
      this.adopt(vscode.window.createWebviewPanel(graphViewType, "Graph", place, { retainContextWhenHidden: true }));
    }
    this.follow(uri);
  }

  deserializeWebviewPanel(panel: vscode.WebviewPanel, state?: { uri?: string }): Promise<void> {
    if (this.panel || !state?.uri) {
      panel.dispose();
    } else {
      this.adopt(panel);
      this.follow(vscode.Uri.parse(state.uri));
    }
    return Promise.resolve();
  }

  private adopt(panel: vscode.WebviewPanel): void {
    this.panel = panel;
    const listeners = vscode.Disposable.from(
      panel.webview.onDidReceiveMessage((message: GraphRequest | Loaded) => {
        if (message.type === "loaded") void this.sendGraphs();
        else this.requests = this.requests.then(() => this.answer(message));
      }),
      panel.onDidChangeViewState(() => {
        if (this.isOutdated) void this.sendGraphs();
      }),
      vscode.window.onDidChangeActiveTextEditor(() => this.followActiveEditor()),
      vscode.workspace.onDidOpenTextDocument((document) => {
        if (document === vscode.window.activeTextEditor?.document) this.followActiveEditor();
      }),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (this.draws(document.uri)) this.redrawSoon();
      }),
      vscode.languages.onDidChangeDiagnostics(({ uris }) => {
        if (uris.some((uri) => this.draws(uri))) this.redrawSoon();
      }),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
        const { line, character } = textEditor.selection.active;
        if (!panel.active && this.draws(textEditor.document.uri)) this.post({ type: "cursor", position: { line, character } });
      }),
      vscode.debug.onDidChangeBreakpoints(() => this.sendBreakpoints()),
      this.runs.onDidChange(() => this.sendPath()),
    );
    panel.onDidDispose(() => {
      listeners.dispose();
      clearTimeout(this.redraw);
      this.panel = this.uri = this.handlers = undefined;
    });
    panel.iconPath = vscode.Uri.joinPath(this.extensionUri, "media", "board.svg");
    loadPage(panel.webview, this.extensionUri, "graph");
  }

  private async answer({ type, id, uri, args }: GraphRequest): Promise<void> {
    // The panel may have turned to another file since the page asked.
    const handle = uri === this.uri?.toString() ? (this.handlers?.[type] as (...args: unknown[]) => unknown) : undefined;
    let result: unknown;
    try {
      result = await handle?.(...args);
    } catch (error) {
      showError(error);
    }
    this.post({ type: "reply", id, result });
  }

  focus(): void {
    this.panel?.reveal();
  }

  private draws(uri: vscode.Uri): boolean {
    return uri.toString() === this.uri?.toString();
  }

  private followActiveEditor(): void {
    const editor = vscode.window.activeTextEditor;
    if (editor?.document.languageId !== boardLanguage) return;
    const { uri } = editor.document;
    if (!this.draws(uri) && !uri.path.endsWith(".bgltest.json")) this.follow(uri);
    // A board that is opened while the graph has the focus lands on top of it.
    if (editor.viewColumn !== undefined && editor.viewColumn === graphGroup()?.viewColumn) {
      const side = editor.viewColumn === vscode.ViewColumn.One ? "Next" : "Previous";
      void vscode.commands.executeCommand(`workbench.action.moveEditorTo${side}Group`);
    }
  }

  follow(uri: vscode.Uri): void {
    if (!this.panel || !this.server.serves(uri)) return;
    this.uri = uri;
    this.handlers = handlersFor(uri, this, this.server, this.runs);
    this.panel.title = `Graph of ${path.posix.basename(uri.path)}`;
    void this.sendGraphs();
  }

  private redrawSoon(): void {
    clearTimeout(this.redraw);
    this.redraw = setTimeout(() => void this.sendGraphs(), redrawDelayMs);
  }

  async sendGraphs(): Promise<void> {
    const uri = this.uri;
    this.isOutdated = !this.panel?.visible;
    if (!uri || this.isOutdated) return;
    // If the request fails the last drawing stays: an edit outdated it, or the server is restarting and will report again.
    const asked = ++this.lastAsked;
    const described = await this.server.graphs(uri).catch(() => undefined);
    if (!described || !this.draws(uri) || asked < this.lastSent) return;
    this.lastSent = asked;
    this.post({ type: "graphs", uri: uri.toString(), ...described });
    this.sendPath();
    this.sendBreakpoints();
  }

  private sendBreakpoints(): void {
    const starts = this.uri ? breakpointsIn(this.uri).map(({ location }) => location.range.start) : [];
    this.post({ type: "breakpoints", positions: starts.map(({ line, character }) => ({ line, character })) });
  }

  private sendPath(): void {
    if (!this.uri) return;
    const run = this.runs.selected;
    this.post({ type: "path", nodeRuns: run?.nodeRuns(this.uri.toString()) ?? [] });
    const stop = run?.stop;
    if (stop === this.shownStop || stop?.location?.uri !== this.uri.toString()) return;
    this.shownStop = stop;
    this.post({ type: "cursor", position: stop.location.range.start });
  }

  private post(update: GraphUpdate): void {
    void this.panel?.webview.postMessage(update);
  }
}
