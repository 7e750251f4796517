import * as vscode from "vscode";
import type { Range } from "vscode-languageclient";
import { graphOf } from "./at";
import type { At } from "./protocol";
import type { Server } from "./server";

export const graphViewType = "bgl.graph";

/** The editor group that holds the graph. */
export function graphGroup(): vscode.TabGroup | undefined {
  // VS Code puts a prefix of its own before the view type.
  const isGraph = ({ input }: vscode.Tab) => input instanceof vscode.TabInputWebview && input.viewType.endsWith(graphViewType);
  return vscode.window.tabGroups.all.find(({ tabs }) => tabs.some(isGraph));
}

/** Shows a file in the editor group that already has it if there is one, and never over the graph. */
export async function showText(uri: vscode.Uri, selection?: vscode.Range): Promise<void> {
  const hasFile = ({ input }: vscode.Tab) => input instanceof vscode.TabInputText && input.uri.toString() === uri.toString();
  const taken = graphGroup()?.viewColumn;
  const groups = vscode.window.tabGroups.all.filter(({ viewColumn }) => viewColumn !== taken);
  const group = groups.find(({ activeTab }) => activeTab && hasFile(activeTab)) ?? groups.find(({ tabs }) => tabs.some(hasFile)) ?? groups[0];
  await vscode.window.showTextDocument(uri, { viewColumn: group?.viewColumn ?? vscode.ViewColumn.Beside, selection });
}

/** Puts the cursor at the start of a range. */
export function revealRange(uri: vscode.Uri, { start }: Range): Promise<void> {
  const cursor = new vscode.Position(start.line, start.character);
  return showText(uri, new vscode.Range(cursor, cursor));
}

/** Goes to a node of a run. It is looked up again, since the text may have changed since the run began. */
export async function revealNode(server: Server, at: At): Promise<void> {
  if (!at.location) return;
  const uri = vscode.Uri.parse(at.location.uri);
  const graph = (await server.graphs(uri)).graphs.find(({ pointer }) => pointer === graphOf(at));
  await revealRange(uri, graph?.nodes.find(({ id }) => id === at.node)?.selection ?? at.location.range);
}
