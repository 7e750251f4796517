import * as vscode from "vscode";

/**
 * The log as the language client's trace should see it. The client traces only at the log level Trace, which a setting
 * cannot choose, and would write the secrets and passwords to a file that VS Code keeps.
 */
export function traceChannel(log: vscode.LogOutputChannel): vscode.LogOutputChannel {
  const level = () => {
    // The client also takes an object that asks for JSON, in which a secret's reply cannot be told from others.
    const setting = vscode.workspace.getConfiguration("bgl").get("trace.server");
    return setting === "messages" || setting === "verbose" ? vscode.LogLevel.Trace : vscode.LogLevel.Info;
  };
  return {
    ...log,
    logLevel: level(),
    onDidChangeLogLevel: (listener) =>
      vscode.workspace.onDidChangeConfiguration((change) => {
        if (change.affectsConfiguration("bgl.trace.server")) listener(level());
      }),
    trace: (message) => {
      const reply = /Sending response 'bgl\/(secret|input|recall)/.exec(message);
      log.info(reply ? `${reply[0]}'. Result: ***` : message);
    },
  };
}
