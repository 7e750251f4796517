import * as vscode from "vscode";

/**
 * The log as the language client's trace should see it. The client traces only at the log level Trace, which a setting
 * cannot choose, and would write the values of secrets to a file that VS Code keeps.
 */
export function traceChannel(log: vscode.LogOutputChannel): vscode.LogOutputChannel {
  const level = () => (vscode.workspace.getConfiguration("bgl").get("trace.server") === "off" ? vscode.LogLevel.Info : vscode.LogLevel.Trace);
  return {
    ...log,
    logLevel: level(),
    onDidChangeLogLevel: (listener) =>
      vscode.workspace.onDidChangeConfiguration((change) => {
        if (change.affectsConfiguration("bgl.trace.server")) listener(level());
      }),
    trace: (message) => log.info(message.includes("Sending response 'bgl/secret") ? "Sending response 'bgl/secret'. Result: ***" : message),
  };
}
