import * as vscode from "vscode";
import type { Answers } from "./answers";
import type { GraphPanel } from "./graphPanel";
import type { Target } from "./protocol";
import type { Run } from "./run";
import type { Runs } from "./runs";
import type { Secrets } from "./secrets";
import type { Server } from "./server";
import { saveAsTest } from "./testing";

/** Registers the commands of the palette and the editor's title. Those of the lenses are the server's own. */
export function registerCommands(server: Server, runs: Runs, graphPanel: GraphPanel, secrets: Secrets, answers: Answers): vscode.Disposable[] {
  // The editor's title passes its file; the palette passes nothing.
  const boardOf = (argument: unknown) =>
    argument instanceof vscode.Uri && server.serves(argument) ? argument : (graphPanel.activeBoard ?? vscode.window.activeTextEditor?.document.uri);

  const start = async (command: string, uri?: vscode.Uri) => {
    const target = uri && (await pickTarget(server, uri));
    if (target) await server.execute(command, [{ uri: uri.toString(), graph: target.graph, start: target.start }]);
  };

  const commands: Record<string, (argument?: unknown) => unknown> = {
    "bgl.runBoard": (argument) => start("bgl.run", boardOf(argument)),
    "bgl.invokeBoard": (argument) => start("bgl.invoke", boardOf(argument)),
    "bgl.debugBoard": async (argument) => {
      const uri = boardOf(argument);
      const target = uri && (await pickTarget(server, uri));
      if (target) await server.execute("bgl.debug", [{ program: uri.toString(), graph: target.graph, start: target.start }]);
    },
    "bgl.runAgain": () => runs.selected && server.runAgain(runs.selected),
    "bgl.goOnWithRun": () => runs.selected && goOn(server, runs.selected, "goOn"),
    "bgl.saveRunAsTest": () => runs.selected && saveAsTest(server, runs, runs.selected),
    "bgl.stopBoard": async (argument) => {
      const ofBoard = runs.live.filter((run) => run.started.uri === boardOf(argument)?.toString());
      await Promise.all((ofBoard.length > 0 ? ofBoard : runs.live).map((run) => server.stopRun(run)));
    },
    "bgl.showGraph": (argument) => {
      const uri = boardOf(argument);
      if (uri) graphPanel.show(uri);
    },
    "bgl.editString": async () => {
      const editor = vscode.window.activeTextEditor;
      if (!editor) return;
      const { line, character } = editor.selection.active;
      await server.execute("bgl.openString", [{ uri: editor.document.uri.toString(), position: { line, character } }]);
    },
    "bgl.forgetSecrets": () => secrets.forget(),
    "bgl.forgetAnswers": async () => {
      await Promise.all(runs.live.map((run) => server.stopRun(run))); // Each would give its answers again.
      await answers.forget();
    },
    "bgl.restartServer": () => server.restart(),
  };
  return Object.entries(commands).map(([name, handler]) => vscode.commands.registerCommand(name, handler));
}

/** Goes on with a run that failed or was stopped. "resend" also sends the request that it refused. */
export async function goOn(server: Server, run: Run, how: "goOn" | "resend"): Promise<void> {
  const command = run.canGoOn ? run.end?.[how] : undefined;
  if (!command) throw new Error("Only a run that failed or was stopped can go on, once, and while its server lives.");
  await server.execute(command.command, command.arguments);
}

/** The graph and label to run. The user is asked only if there is a choice; the graph at the cursor comes first. */
export async function pickTarget(server: Server, uri: vscode.Uri): Promise<Target | undefined> {
  const editor = vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri.toString());
  const targets = await server.targets(uri, editor?.selection.active);
  if (targets.length === 0) void vscode.window.showWarningMessage("There is nothing to run: this file has no board with an entry point.");
  if (targets.length <= 1) return targets[0];
  const items = targets
    .toSorted((a, b) => Number(b.current) - Number(a.current))
    .map((target) => ({ target, label: target.start, description: target.title }));
  const chosen = await vscode.window.showQuickPick(items, { placeHolder: "Start from which label?", matchOnDescription: true });
  return chosen?.target;
}
