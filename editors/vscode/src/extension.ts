import * as vscode from "vscode";
import { State } from "vscode-languageclient/node";
import { Answers } from "./answers";
import { registerCommands } from "./commands";
import { Debugging } from "./debugging";
import { GraphPanel } from "./graphPanel";
import type { DebugMessage, HostRequest, InputRequest, Recall, Recalled, Remember, RunEvents, RunStarted, SecretRequest, StartDebugging } from "./protocol";
import { graphViewType } from "./reveal";
import { RunPanel } from "./runPanel";
import { Runs } from "./runs";
import { Secrets } from "./secrets";
import { Server } from "./server";
import { suggestAtBlank } from "./suggest";
import { Testing } from "./testing";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const runs = new Runs();
  const secrets = new Secrets(context, runs);
  const answers = new Answers(context.secrets);
  server = new Server(context, (client) => {
    client.onNotification("bgl/runStarted", (started: RunStarted) => {
      runs.start(started);
      void runPanel.focus();
    });
    client.onNotification("bgl/runEvents", (batch: RunEvents) => {
      runs.record(batch);
      const debugged = batch.events.at(-1)?.case;
      if (debugged) testing.showDebugged(debugged);
    });
    client.onRequest("bgl/recall", async ({ uri }: Recall): Promise<Recalled> => ({ answers: await answers.recall(uri), secrets: await secrets.grantedValues() }));
    client.onNotification("bgl/remember", (kept: Remember) => void answers.remember(kept));
    client.onRequest("bgl/input", (request: InputRequest, token: vscode.CancellationToken) => runs.ask({ kind: "input", request }, token));
    client.onRequest("bgl/host", (request: HostRequest, token: vscode.CancellationToken) => runs.ask({ kind: "host", request }, token));
    client.onRequest("bgl/secret", (request: SecretRequest, token: vscode.CancellationToken) => secrets.provide(request, token));
    client.onNotification("bgl/startDebugging", (request: StartDebugging) => debugging.start(request));
    client.onNotification("bgl/fromAdapter", (message: DebugMessage) => debugging.receive(message));
    testing.listen(client);
    client.onDidChangeState(({ newState }) => {
      runs.endAll();
      if (newState === State.Stopped) debugging.endAll();
    });
  });
  const debugging = new Debugging(server);
  const testing = new Testing(server);
  const runPanel = new RunPanel(context.extensionUri, server, runs);
  const graphPanel = new GraphPanel(context.extensionUri, server, runs);

  let running = false;
  context.subscriptions.push(
    vscode.window.registerWebviewViewProvider(RunPanel.viewId, runPanel, { webviewOptions: { retainContextWhenHidden: true } }),
    vscode.window.registerWebviewPanelSerializer(graphViewType, graphPanel),
    vscode.window.onDidChangeTextEditorSelection(suggestAtBlank),
    vscode.workspace.onDidChangeTextDocument((change) => runs.noteEdit(change)),
    testing,
    ...debugging.register(),
    ...registerCommands(server, runs, graphPanel, secrets, answers),
    runs.onDidChange(() => {
      if (running === runs.live.length > 0) return;
      running = !running;
      void vscode.commands.executeCommand("setContext", "bgl.running", running);
    }),
  );
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
