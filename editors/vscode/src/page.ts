import { randomUUID } from "node:crypto";
import * as vscode from "vscode";

/** Loads one of the bundled pages. It can run its own script, use its own style and show inline images, and nothing else. */
export function loadPage(webview: vscode.Webview, extensionUri: vscode.Uri, name: "run" | "graph"): void {
  const dist = vscode.Uri.joinPath(extensionUri, "dist");
  const url = (file: string) => webview.asWebviewUri(vscode.Uri.joinPath(dist, file)).toString();
  const nonce = randomUUID();
  webview.options = { enableScripts: true, localResourceRoots: [dist] };
  webview.html = `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource}; img-src data:; base-uri 'none'; form-action 'none'">
<link rel="stylesheet" href="${url(`${name}.css`)}">
</head>
<body><script nonce="${nonce}" src="${url(`${name}.js`)}"></script></body>
</html>`;
}
