import * as path from "node:path";
import * as vscode from "vscode";
import { goOn } from "./commands";
import type { Loaded, PickedFiles, RunPanelAction, RunPanelUpdate } from "./messages";
import { showError } from "./notify";
import { loadPage } from "./page";
import { revealNode } from "./reveal";
import type { Runs } from "./runs";
import type { Server } from "./server";
import { saveAsTest } from "./testing";
import { VisitReader } from "./visitReader";

/** The Board Run view. It is sent an update only when it has drawn the last one, so no run can flood it. */
export class RunPanel implements vscode.WebviewViewProvider {
  static readonly viewId = "bgl.runPanel";

  private view?: vscode.WebviewView;
  private shown?: { run: number; entries: number; visits: number };
  private drawing = true;
  private stale = false;
  private readonly visitReader: VisitReader;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly server: Server,
    private readonly runs: Runs,
  ) {
    this.visitReader = new VisitReader(server, (inspection) => void this.view?.webview.postMessage(inspection));
    runs.onDidChange(() => {
      this.stale = true;
      this.update();
    });
    const show = () => {
      if (this.view) this.view.show(true);
      else void this.focus();
    };
    runs.onDidAsk(show);
    runs.onDidInspectNode(show);
  }

  async focus(): Promise<void> {
    await vscode.commands.executeCommand("setContext", "bgl.hasRun", true);
    await vscode.commands.executeCommand(`${RunPanel.viewId}.focus`);
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    this.view = view;
    this.drawing = true;
    view.onDidDispose(() => {
      if (this.view === view) this.view = undefined;
    });
    view.webview.onDidReceiveMessage((action: RunPanelAction | Loaded) => this.act(action).catch(showError));
    loadPage(view.webview, this.extensionUri, "run");
  }

  private async act(action: RunPanelAction | Loaded): Promise<void> {
    switch (action.type) {
      case "loaded":
        this.shown = undefined;
        this.stale = true;
        return this.act({ type: "drawn" });
      case "drawn":
        this.drawing = false;
        this.update();
        break;
      case "select":
        this.runs.select(action.run);
        break;
      case "answer":
        this.runs.answer(action.question, action.answer);
        break;
      case "stop":
      case "again": {
        const run = this.runs.get(action.run);
        if (run) await (action.type === "stop" ? this.server.stopRun(run) : this.server.runAgain(run));
        break;
      }
      case "goOn":
      case "resend": {
        const run = this.runs.get(action.run);
        if (run) await goOn(this.server, run, action.type);
        break;
      }
      case "saveTest": {
        const run = this.runs.get(action.run);
        if (run) await saveAsTest(this.server, this.runs, run);
        break;
      }
      case "pickFiles": {
        const run = this.runs.get(action.run);
        const paths = run ? await pickFiles(vscode.Uri.parse(run.started.uri)) : [];
        await this.view?.webview.postMessage({ type: "picked", question: action.question, field: action.field, paths } satisfies PickedFiles);
        break;
      }
      case "inspect":
        this.runs.inspect(action.visit);
        break;
      case "runNode":
      case "openVisit": {
        const run = this.shown && this.runs.get(this.shown.run);
        if (run && !run.lostServer) await this.server.execute(`bgl.${action.type}`, [{ uri: run.started.uri, run: run.started.run, visit: action.visit }]);
        break;
      }
      case "reveal":
        await revealNode(this.server, action.at);
        break;
      case "openString":
        await this.server.execute("bgl.openString", action.arguments);
        break;
      case "copy":
        await vscode.env.clipboard.writeText(action.text);
        break;
      case "open":
        await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content: action.text, language: action.language }));
    }
  }

  private update(): void {
    const run = this.runs.selected;
    if (!this.view || !run || this.drawing || !this.stale) return;
    const seen = this.shown?.run === run.id ? this.shown : undefined;
    void this.view.webview.postMessage({
      type: "update",
      runs: this.runs.all.map(({ summary }) => summary),
      selected: run.id,
      fresh: !seen,
      entries: run.entries.since(seen?.entries ?? 0),
      visits: run.visits.since(seen?.visits ?? 0),
      draft: run.shownDraft,
    } satisfies RunPanelUpdate);
    this.visitReader.follow(run, !seen);
    this.shown = { run: run.id, entries: run.entries.total, visits: run.visits.total };
    this.drawing = true;
    this.stale = false;
  }
}

/** Asks for files, and returns their paths as an answer takes them: from the board's folder if they are in it. */
async function pickFiles(board: vscode.Uri): Promise<string[]> {
  const folder = board.scheme === "file" ? vscode.Uri.joinPath(board, "..") : undefined;
  const files = await vscode.window.showOpenDialog({ defaultUri: folder, canSelectMany: true, openLabel: "Attach", title: "Attach files" });
  return (files ?? []).map(({ fsPath }) => {
    const relative = folder && path.relative(folder.fsPath, fsPath);
    // "@@" would stand for the character.
    return relative && !/^(\.\.|@)/.test(relative) ? relative : fsPath;
  });
}
