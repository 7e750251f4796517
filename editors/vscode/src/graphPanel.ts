import * as path from "node:path";
import * as vscode from "vscode";
import type { GraphAction, GraphUpdate, Loaded } from "./messages";
import { showError } from "./notify";
import { loadPage } from "./page";
import { graphGroup, graphViewType, revealRange } from "./reveal";
import type { Runs } from "./runs";
import { boardLanguage, type Server } from "./server";

const redrawDelayMs = 150;

/** The graph preview. There is one, and it follows the board that was last in the active editor. */
export class GraphPanel implements vscode.WebviewPanelSerializer<{ uri?: string } | undefined> {
  private panel?: vscode.WebviewPanel;
  private uri?: vscode.Uri;
  /** The graph that the page asked to open, until the page has been sent it. */
  private opened?: string;
  private redraw?: NodeJS.Timeout;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly server: Server,
    private readonly runs: Runs,
  ) {}

  /** The board that is drawn, if the preview has the focus. */
  get activeBoard(): vscode.Uri | undefined {
    return this.panel?.active ? this.uri : undefined;
  }

  show(uri: vscode.Uri): void {
    if (this.panel) {
      const covers = vscode.window.activeTextEditor?.viewColumn === graphGroup()?.viewColumn;
      this.panel.reveal(covers ? vscode.ViewColumn.Beside : graphGroup()?.viewColumn, true);
    } else {
      const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
      this.adopt(vscode.window.createWebviewPanel(graphViewType, "Graph", place));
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
      panel.webview.onDidReceiveMessage((action: GraphAction | Loaded) => {
        if (action.type === "loaded") void this.sendGraphs();
        else if (action.type === "inspect") this.runs.inspectNode({ uri: String(this.uri), graph: action.graph, id: action.id });
        else if (action.type === "open") this.follow(vscode.Uri.parse(action.uri), action.pointer);
        else if (this.uri) revealRange(action.uri ? vscode.Uri.parse(action.uri) : this.uri, action.range).catch(showError);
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
        if (this.draws(textEditor.document.uri)) this.post({ type: "cursor", position: { line, character } });
      }),
      this.runs.onDidChange(() => this.sendPath()),
    );
    panel.onDidDispose(() => {
      listeners.dispose();
      clearTimeout(this.redraw);
      this.panel = this.uri = undefined;
    });
    panel.iconPath = vscode.Uri.joinPath(this.extensionUri, "media", "board.svg");
    loadPage(panel.webview, this.extensionUri, "graph");
  }

  private draws(uri: vscode.Uri): boolean {
    return uri.toString() === this.uri?.toString();
  }

  private followActiveEditor(): void {
    const editor = vscode.window.activeTextEditor;
    if (editor?.document.languageId !== boardLanguage) return;
    if (!this.draws(editor.document.uri)) this.follow(editor.document.uri);
    // A board that is opened while the graph has the focus lands on top of it.
    if (editor.viewColumn !== undefined && editor.viewColumn === graphGroup()?.viewColumn) {
      const side = editor.viewColumn === vscode.ViewColumn.One ? "Next" : "Previous";
      void vscode.commands.executeCommand(`workbench.action.moveEditorTo${side}Group`);
    }
  }

  private follow(uri: vscode.Uri, opened?: string): void {
    if (!this.panel || !this.server.serves(uri)) return;
    this.uri = uri;
    this.opened = opened;
    this.panel.title = `Graph of ${path.posix.basename(uri.path)}`;
    void this.sendGraphs();
  }

  private redrawSoon(): void {
    clearTimeout(this.redraw);
    this.redraw = setTimeout(() => void this.sendGraphs(), redrawDelayMs);
  }

  private async sendGraphs(): Promise<void> {
    const uri = this.uri;
    if (!uri || !this.panel?.visible) return;
    // If the request fails the last drawing stays: an edit outdated it, or the server is restarting and will report again.
    const graphs = await this.server.graphs(uri).catch(() => undefined);
    if (!graphs || !this.draws(uri)) return;
    this.post({ type: "graphs", uri: uri.toString(), graphs, opened: this.opened });
    this.opened = undefined;
    this.sendPath();
  }

  private sendPath(): void {
    if (this.uri) this.post({ type: "path", nodeRuns: this.runs.selected?.nodeRuns(this.uri.toString()) ?? [] });
  }

  private post(update: GraphUpdate): void {
    if (this.panel?.visible) void this.panel.webview.postMessage(update);
  }
}
