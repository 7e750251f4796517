import * as vscode from "vscode";
import { breaksAt, type GraphRequests } from "./graphMessages";
import type { GraphEdit, GraphEdited } from "./protocol";
import { revealRange, showText } from "./reveal";
import type { Runs } from "./runs";
import type { Server } from "./server";

type Handlers = { [Name in keyof GraphRequests]: (...args: Parameters<GraphRequests[Name]>) => ReturnType<GraphRequests[Name]> | Thenable<ReturnType<GraphRequests[Name]>> };

/** What the requests need of the panel. */
interface Panel {
  follow(uri: vscode.Uri): void;
  focus(): void;
  sendGraphs(): Promise<void>;
}

/** Does what the graph's page asks for, in one file. */
export function handlersFor(uri: vscode.Uri, panel: Panel, server: Server, runs: Runs): Handlers {
  const file = uri.toString();
  const document = () => vscode.workspace.openTextDocument(uri);
  // A gesture can come before the page has seen the last one's edit. It holds all the same if only such edits lie between.
  let ownVersions = { first: -1, last: -1 };

  async function edit(change: Omit<GraphEdit, "uri">): Promise<GraphEdited | undefined> {
    const current = (await document()).version;
    const followsOwn = current === ownVersions.last && ownVersions.first <= change.version && change.version <= current;
    const version = followsOwn ? current : change.version;
    const edited = (await server.execute("bgl.editGraph", [{ ...change, uri: file, version }])) as GraphEdited | undefined;
    const last = (await document()).version;
    const keepsIndexes = ["set", "move", "add", "connect", "start", "rewire"].includes(change.operation.kind) && last <= version + 1;
    ownVersions = { first: !edited || !keepsIndexes ? last : followsOwn ? ownVersions.first : version, last };
    await panel.sendGraphs();
    return edited;
  }

  return {
    edit,
    nodeTypes: (graph, wire) => server.request("bgl/nodeTypes", { uri: file, graph, wire }),
    async copy(graph, nodes) {
      await vscode.env.clipboard.writeText(await server.request("bgl/copyNodes", { uri: file, graph, nodes }));
      return true as const;
    },
    clipboard: () => vscode.env.clipboard.readText(),
    // VS Code undoes only in the editor that has the focus.
    async history(step) {
      await showText(uri);
      await vscode.commands.executeCommand(step);
      panel.focus();
      await panel.sendGraphs();
    },
    async save() {
      await (await document()).save();
    },
    open: (other) => panel.follow(vscode.Uri.parse(other)),
    reveal: (range, other) => revealRange(other ? vscode.Uri.parse(other) : uri, range),
    point({ start }, graph, id) {
      const cursor = new vscode.Selection(start.line, start.character, start.line, start.character);
      for (const editor of vscode.window.visibleTextEditors.filter((shown) => shown.document.uri.toString() === file)) {
        editor.selection = cursor;
        editor.revealRange(cursor, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
      }
      runs.inspectNode({ uri: file, graph, id });
    },
    async openString(pointer) {
      await server.execute("bgl.openString", [{ uri: file, pointer }]);
    },
    run(graph, start, debug) {
      if (debug) void server.execute("bgl.debug", [{ program: file, graph, start }]);
      else void server.execute("bgl.run", [{ uri: file, graph, start }]);
    },
    toggleBreakpoint(node, { line, character }) {
      const own = breakpointsIn(uri).filter(({ location }) => breaksAt(node, location.range.start));
      if (own.length > 0) vscode.debug.removeBreakpoints(own);
      else vscode.debug.addBreakpoints([new vscode.SourceBreakpoint(new vscode.Location(uri, new vscode.Position(line, character)))]);
    },
  };
}

export function breakpointsIn(uri: vscode.Uri): vscode.SourceBreakpoint[] {
  return vscode.debug.breakpoints.filter((breakpoint) => breakpoint instanceof vscode.SourceBreakpoint).filter(({ location }) => location.uri.toString() === uri.toString());
}
