import assert from "node:assert/strict";
import { it } from "node:test";
import * as boards from "./boards";
import { eventually, expectTexts } from "./wait";
import { briefly, type Workbench } from "./workbench";

const doubles = `{
  "nodes": [
    {"id": "ask", "type": "input", "configuration": {"schema": {"properties": {"list": {"type": "array", "title": "Numbers"}}}}},
    {"id": "each", "type": "map", "configuration": {"board": "#double"}},
    {"id": "say", "type": "output"}
  ],
  "edges": [{"from": "ask", "out": "list", "to": "each", "in": "list"}, {"from": "each", "out": "list", "to": "say", "in": "list"}],
  "graphs": {"double": {
    "nodes": [
      {"id": "take", "type": "input"},
      {"id": "twice", "type": "runJavascript",
        "configuration": {"code": "({item}) => item * 2"}},
      {"id": "give", "type": "output"}
    ],
    "edges": [{"from": "take", "out": "item", "to": "twice", "in": "item"}, {"from": "twice", "out": "result", "to": "give", "in": "n"}]
  }}
}
`;

export const debuggingFiles = { "doubles.bgl.json": doubles, "debugged.bgl.json": boards.secret("DEBUGGED_KEY") };

export function debuggingTests(window: () => Workbench): void {
  const frames = () => window().page.locator(".debug-call-stack .stack-frame .label");
  const variable = (name: string) => window().page.locator(".debug-variables .monaco-list-row").filter({ has: window().page.locator(".name", { hasText: new RegExp(`^${name}\\b`) }) });
  const press = (action: string) => window().page.locator(".debug-toolbar").getByRole("button", { name: action }).click();
  const ended = () => window().page.locator(".debug-toolbar").waitFor({ state: "hidden" });

  async function toggleBreakpoint(lineText: string): Promise<void> {
    const { editor, page } = window();
    const [line, margin] = await Promise.all([editor.locator(".view-line", { hasText: lineText }).first().boundingBox(), editor.locator(".glyph-margin").boundingBox()]);
    assert.ok(line && margin);
    await page.mouse.click(margin.x + margin.width / 2, line.y + line.height / 2);
    await editor.locator(".codicon-debug-breakpoint").first().waitFor();
  }

  async function leave(): Promise<void> {
    await window().command("Remove All Breakpoints");
    await window().command("View: Close All Editors");
    await window().page.keyboard.press("Control+Shift+E");
  }

  it("stops inside a map, changes an input, steps, and gives the changed output", async () => {
    const vscode = window();
    const { page, graph, runPanel } = vscode;
    await vscode.command("View: Close All Editors");
    await vscode.openFile("doubles.bgl.json");
    await vscode.lens("Debug").first().waitFor();
    await toggleBreakpoint("item * 2");
    await vscode.command("BGL: Show Graph");
    await eventually(() => vscode.startingRun(() => vscode.lens("Debug").first().click(), 4 * briefly.timeout));
    await vscode.answer("Numbers", "[1, 2]");

    await expectTexts(frames(), ["twice [item 0]", "each"]);
    await expectTexts(variable("item").locator(".value"), ["1"]);
    await expectTexts(runPanel.locator(".status"), ["paused"]);
    await expectTexts(graph.locator('.card[data-run="paused"] .name'), ["twice"]);

    await variable("item").dblclick();
    const box = page.locator(".debug-variables input");
    await box.fill("21");
    await box.press("Enter");
    await expectTexts(variable("item").locator(".value"), ["21"]);
    await press("Step Over");
    await expectTexts(frames(), ["give [item 0]", "each"]);
    await expectTexts(variable("n").locator(".value"), ["42"]);
    await press("Continue");
    await expectTexts(frames(), ["twice [item 1]", "each"]);
    await press("Continue");
    await ended();
    await eventually(async () => assert.equal((await runPanel.locator(".output .bubble").innerText()).replace(/\s/g, ""), '[{"n":42},{"n":4}]'));
    await leave();
  });

  it("starts on F5 with no launch.json, asks for a secret, hides it, and stops", async () => {
    const vscode = window();
    const { page, runPanel } = vscode;
    await vscode.openFile("debugged.bgl.json");
    await vscode.lens("Debug").first().waitFor();
    await toggleBreakpoint("runJavascript");
    await vscode.startingRun(() => page.keyboard.press("F5"));
    await runPanel.getByLabel("Value of DEBUGGED_KEY").fill("seen-by-no-one");
    await runPanel.getByRole("button", { name: "Store and grant" }).click();
    await expectTexts(runPanel.locator(".status"), ["paused"]);
    await page.keyboard.press("Control+Shift+D");
    await expectTexts(page.locator(".debug-variables .value"), ['"***"']);
    await press("Stop");
    await ended();
    await expectTexts(runPanel.locator(".status"), ["stopped"]);
    await leave();
  });

  it("stops at a failure in text that was just typed, starts again, and ends with the server", async () => {
    const vscode = window();
    const { page, editor, runPanel } = vscode;
    await vscode.openFile("doubles.bgl.json");
    await vscode.placeCursor("doubles.bgl.json", "=> item");
    await page.keyboard.type(".a.b");
    await eventually(() => vscode.startingRun(() => vscode.lens("Debug").first().click(), 4 * briefly.timeout));
    for (const again of [false, true]) {
      if (again) await vscode.startingRun(() => press("Restart"));
      await vscode.answer("Numbers", "[1]");
      await editor.locator(".exception-widget", { hasText: "cannot read property" }).waitFor();
    }
    await vscode.command("BGL: Restart Server");
    await ended();
    await expectTexts(runPanel.locator(".status"), ["stopped"]);
    await page.keyboard.press("Control+s");
    await leave();
  });
}
