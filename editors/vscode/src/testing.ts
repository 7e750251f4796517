import * as vscode from "vscode";
import { State, type LanguageClient } from "vscode-languageclient/node";
import { explainTrust, showError } from "./notify";
import type { CaseEnded, RunTests, TestFile, TestReport, TestResult, TestSelection } from "./protocol";
import type { Run } from "./run";
import type { Runs } from "./runs";
import type { Server } from "./server";
import { showResult, TestResults } from "./testResults";

const testSuffix = ".bgltest.json";
const typingPauseMs = 300;

/** The Testing view. It has an item for each test file, whose id is its URI, and below that one for each case, whose id is its name. */
export class Testing implements vscode.Disposable {
  private client?: LanguageClient;
  /** It is made with the first test file, since VS Code shows the view as soon as there is one. */
  private view?: { controller: vscode.TestController; runProfile: vscode.TestRunProfile };
  private readonly results = new TestResults();
  private readonly pending = new Map<string, NodeJS.Timeout>();
  /** Takes the early results of each request that is going on, by its id. */
  private readonly listeners = new Map<number, (result: TestResult) => void>();
  private lastRequestId = 0;
  private readonly subscriptions: vscode.Disposable[];

  constructor(private readonly server: Server) {
    const watcher = vscode.workspace.createFileSystemWatcher(`**/*${testSuffix}`);
    this.subscriptions = [
      watcher,
      vscode.commands.registerCommand("bgl.updateOutputs", (...items: unknown[]) => this.update(items)),
      // Only the server knows whether a new file is excluded.
      watcher.onDidCreate(() => this.listSoon()),
      watcher.onDidDelete(() => this.listSoon()),
      watcher.onDidChange((uri) => this.listSoon(this.fileItem(uri.toString()) && uri)),
      vscode.workspace.onDidRenameFiles(() => this.listSoon()),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.listSoon()),
      vscode.workspace.onDidOpenTextDocument(({ uri }) => isTestFile(uri) && this.listSoon(uri)),
      vscode.workspace.onDidChangeTextDocument(({ document: { uri } }) => isTestFile(uri) && this.listSoon(uri)),
    ];
  }

  dispose(): void {
    for (const timer of this.pending.values()) clearTimeout(timer);
    vscode.Disposable.from(...this.subscriptions).dispose();
    this.view?.controller.dispose();
  }

  /** Takes each new client. */
  listen(client: LanguageClient): void {
    this.client = client;
    client.onNotification("bgl/startTests", (selection: TestSelection) => this.start(selection).catch(showError));
    client.onNotification("bgl/caseEnded", ({ id, result }: CaseEnded) => this.listeners.get(id)?.(result));
    client.onDidChangeState(({ newState }) => newState === State.Running && this.listSoon());
  }

  /** Marks a case that was run under the debugger. */
  showDebugged(result: TestResult): void {
    const item = this.caseItem(result);
    if (!this.view || !item) return;
    const run = this.view.controller.createTestRun(new vscode.TestRunRequest([item], undefined, this.view.runProfile, false, true));
    showResult(run, item, result);
    run.end();
  }

  private caseItem({ uri, name }: TestResult): vscode.TestItem | undefined {
    return this.fileItem(uri)?.children.get(name);
  }

  private listSoon(file?: vscode.Uri): void {
    const key = file?.toString() ?? "";
    clearTimeout(this.pending.get(key));
    // A server that is not running has said so already, and its next start lists them all.
    const list = () => void this.list(file?.toString()).catch(() => undefined);
    this.pending.set(key, setTimeout(list, typingPauseMs));
  }

  /** Brings the items of one file, or of all, up to date. */
  private async list(uri?: string): Promise<void> {
    const files = await this.server.request("bgl/listTests", { uri });
    for (const file of files) this.show(file);
    const listed = new Set(files.map((file) => normal(file.uri)));
    this.view?.controller.items.forEach(({ id }, items) => {
      if ((uri === undefined || id === normal(uri)) && !listed.has(id)) items.delete(id);
    });
  }

  private show({ uri, cases }: TestFile): void {
    const { controller } = (this.view ??= this.createView());
    const location = vscode.Uri.parse(uri);
    const file = this.fileItem(uri) ?? controller.createTestItem(normal(uri), vscode.workspace.asRelativePath(location), location);
    controller.items.add(file);
    file.children.replace(
      cases.map(({ name, range }, index) => {
        const item = file.children.get(name) ?? controller.createTestItem(name, name, location);
        item.range = new vscode.Range(range.start.line, range.start.character, range.end.line, range.end.character);
        item.sortText = String(index).padStart(8, "0");
        return item;
      }),
    );
  }

  private fileItem(uri: string): vscode.TestItem | undefined {
    return this.view?.controller.items.get(normal(uri));
  }

  private createView(): NonNullable<Testing["view"]> {
    const controller = vscode.tests.createTestController("bgl", "Board tests");
    controller.refreshHandler = () => this.list();
    const kinds = vscode.TestRunProfileKind;
    const running = (options: RunTests) => (request: vscode.TestRunRequest) => this.run(controller, request, options);
    const runProfile = controller.createRunProfile("Run", kinds.Run, running({}), true);
    controller.createRunProfile("Debug", kinds.Debug, (request) => this.debug(casesOf(controller, request)), true);
    controller.createRunProfile("Coverage", kinds.Coverage, running({ coverage: true }), true).loadDetailedCoverage = (_run, file) => Promise.resolve(this.results.detailsOf(file));
    return { controller, runProfile };
  }

  /** Runs what a lens names, or a case that was just saved. */
  private async start({ uri, cases }: TestSelection): Promise<void> {
    await this.list(uri);
    const file = this.fileItem(uri);
    if (!this.view || !file) return;
    const include = cases?.flatMap((name) => file.children.get(name) ?? []) ?? [file];
    await this.run(this.view.controller, new vscode.TestRunRequest(include, undefined, this.view.runProfile, false, false), {});
  }

  /**
   * Updates the chosen items, or those of the test file in the editor. It is a command that runs under the plain profile,
   * since Rerun Last Run repeats a profile, and would accept whatever the board gives by then.
   */
  private async update(chosen: unknown[]): Promise<void> {
    const active = vscode.window.activeTextEditor?.document.uri;
    const items = chosen.filter((item): item is vscode.TestItem => item instanceof Object && "children" in item);
    const file = active && this.fileItem(active.toString());
    if (items.length === 0 && file) items.push(file);
    if (!this.view || items.length === 0) throw new Error("Open a test file, or choose cases in the Testing view.");
    await this.run(this.view.controller, new vscode.TestRunRequest(items, undefined, this.view.runProfile), { update: true });
  }

  private async run(controller: vscode.TestController, request: vscode.TestRunRequest, options: RunTests): Promise<void> {
    if (!vscode.workspace.isTrusted) return explainTrust();
    const cases = casesOf(controller, request);
    if (cases.length === 0 || !this.client) return;
    const run = controller.createTestRun(request);
    const id = ++this.lastRequestId;
    const shown = new Set<vscode.TestItem>();
    this.listeners.set(id, (result) => {
      const item = this.caseItem(result);
      // Of two cases with one name, one that fails is shown.
      if (!item || (shown.has(item) && result.failures.length === 0)) return;
      shown.add(item);
      showResult(run, item, result);
    });
    try {
      for (const item of cases) run.started(item);
      const report = await this.client.sendRequest<TestReport>("bgl/runTests", { ...options, id, files: selectionOf(cases) } satisfies RunTests, run.token);
      this.results.show(run, cases, shown, report);
    } catch (error) {
      if (!run.token.isCancellationRequested) showError(error);
    } finally {
      this.listeners.delete(id);
      run.end();
    }
  }

  private async debug([first, ...others]: vscode.TestItem[]): Promise<void> {
    if (others.length > 0) void vscode.window.showInformationMessage("The debugger takes one case at a time, and starts with the first.");
    if (first) await this.server.execute("bgl.debug", [{ program: first.parent?.id, case: first.id }]);
  }
}

/** The server adds the case, shows it, and has it run. */
export async function saveAsTest(server: Server, runs: Runs, run: Run): Promise<void> {
  if (run.lostServer) throw new Error("That run went with the server. Run the board again.");
  runs.setSaved(run, true);
  const saved = await server.execute("bgl.saveTest", [{ run: run.started.run }]);
  runs.setSaved(run, saved !== undefined);
}

export function isTestFile(uri: vscode.Uri): boolean {
  return uri.scheme === "file" && uri.path.endsWith(testSuffix);
}

/** The server and VS Code escape different characters. */
function normal(uri: string): string {
  return vscode.Uri.parse(uri).toString();
}

function casesOf(controller: vscode.TestController, { include, exclude }: vscode.TestRunRequest): vscode.TestItem[] {
  const itemsOf = (collection: vscode.TestItemCollection) => Array.from(collection, ([, item]) => item);
  const excluded = new Set<vscode.TestItem | undefined>(exclude);
  return (include ?? itemsOf(controller.items))
    .flatMap((item) => (item.parent ? [item] : itemsOf(item.children)))
    .filter((item) => !excluded.has(item) && !excluded.has(item.parent));
}

function selectionOf(cases: vscode.TestItem[]): TestSelection[] {
  const names = new Map<string, string[]>();
  for (const { id, parent } of cases) {
    if (parent && !names.get(parent.id)?.push(id)) names.set(parent.id, [id]);
  }
  return Array.from(names, ([uri, chosen]) => ({ uri, cases: chosen }));
}
