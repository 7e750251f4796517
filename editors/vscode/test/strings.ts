import assert from "node:assert/strict";
import { it } from "node:test";
import { eventually, expectTexts } from "./wait";
import { briefly, type Workbench } from "./workbench";

function scripted(code: string): string {
  const nodes = [{ id: "code", type: "runJavascript", configuration: { code, guest: { nickname: "Ada" } } }, { id: "say", type: "output" }];
  return JSON.stringify({ nodes, edges: [{ from: "code", out: "result", to: "say", in: "text" }] }, null, 2);
}

const long = scripted(`() => { return 'before'; ${"/* a long line */ ".repeat(400)}}`);

export const stringFiles = {
  // The tests type whole scripts.
  ".vscode/settings.json": JSON.stringify({ "[javascript]": { "editor.autoClosingBrackets": "never", "editor.autoClosingQuotes": "never", "editor.autoClosingComments": "never", "editor.autoSurround": "never", "editor.autoIndent": "none" } }),
  "before.bgl.json": scripted("() => 'first'"),
  "long.bgl.json": long,
  "coloured.bgl.json": scripted("(inputs) => { return inputs.guest; }"),
  "throws.bgl.json": scripted("() => {\n  const a = 1;\n  throw new Error('no tea');\n}"),
};

export function stringTests(window: () => Workbench): void {
  const script = () => window().page.locator('.editor-instance .monaco-editor[data-uri$="code.code.js"]');
  const replaceText = async (text: string) => {
    await script().locator(".view-lines").click();
    await window().page.keyboard.press("Control+a");
    await window().page.keyboard.insertText(text);
  };
  const closeScript = async () => {
    await script().locator(".view-lines").click();
    await window().command("View: Revert and Close Editor");
    await script().waitFor({ state: "detached" });
  };

  it("opens a long script, saves a change into the board, runs it, and undoes it", async () => {
    const vscode = window();
    const { page } = vscode;
    await vscode.openFile("long.bgl.json");
    await eventually(async () => {
      await vscode.lens("Edit script").click();
      await script().getByText("'before'").waitFor(briefly);
    });
    await expectTexts(page.locator('[id="status.editor.mode"]'), ["JavaScript"]);

    const changed = '() =>\n"a \\"quote\\", a \\\\ and 😀"';
    await replaceText(changed);
    await page.keyboard.press("Control+s");
    await vscode.editor.getByText("quote").waitFor();
    await vscode.editor.locator(".view-line").first().click();
    await vscode.expectSaved("long.bgl.json", (text) => assert.equal(text, scripted(changed)));
    await vscode.run("long.bgl.json");
    await expectTexts(vscode.runPanel.locator(".output .bubble"), ['a "quote", a \\ and 😀']);

    await vscode.editor.locator(".view-line").first().click();
    await page.keyboard.press("Control+z");
    await vscode.expectSaved("long.bgl.json", (text) => assert.equal(text, long));
    await script().getByText("'before'").waitFor();
  });

  it("shows our findings in the script, where the editor knows the sandbox and the argument", async () => {
    const vscode = window();
    await replaceText("() => 1 +");
    await vscode.command("Problems: Focus on Problems View");
    await vscode.page.getByPlaceholder("Filter (e.g.").fill("**/code.code.js");
    await vscode.page.locator(".markers-panel .monaco-list-row", { hasText: "script-syntax" }).waitFor();

    await replaceText("() => __nam");
    await vscode.suggestion("__name");
    await vscode.page.keyboard.press("Escape");
    await replaceText("/** @param {Inputs} inputs */\nconst run = (inputs) => inputs.guest.");
    await vscode.suggestion("nickname");
    await vscode.page.keyboard.press("Escape");
    await closeScript();
  });

  it("colours the code in a string, completes it, and renames a port from its document", async () => {
    const vscode = window();
    const { page } = vscode;
    await vscode.openFile("coloured.bgl.json");
    const classOf = (word: string) => vscode.editor.locator(".view-line span span").filter({ hasText: new RegExp(`^"?${word}"?$`) }).first().getAttribute("class", briefly);
    await eventually(async () => assert.notEqual(await classOf("return"), await classOf("runJavascript")));
    await vscode.placeCursor("coloured.bgl.json", "inputs.");
    await vscode.suggestion("guest");
    await page.keyboard.press("Escape");

    await vscode.command("BGL: Edit String as Document");
    await script().getByText("guest").waitFor();
    await page.keyboard.press("F2");
    await page.locator(".rename-box input:visible").fill("visitor");
    await page.keyboard.press("Enter");
    await vscode.editor.getByText('"visitor"').waitFor();
    await page.keyboard.press("Control+s");
    await vscode.editor.locator(".view-line", { hasText: "inputs.visitor" }).waitFor();
    await closeScript();
    await vscode.editor.locator(".view-line").first().click();
    await vscode.expectSaved("coloured.bgl.json", (text) => assert.match(text, /inputs\.visitor[^]*"visitor":/));
  });

  it("saves the board with its document, also once the board's file is renamed", async () => {
    const vscode = window();
    const { page } = vscode;
    await vscode.openFile("before.bgl.json");
    await eventually(async () => {
      await vscode.lens("Edit script").click();
      await script().getByText("'first'").waitFor(briefly);
    });
    await vscode.editor.locator(".view-line").first().click(); // The click below opens the board in the group that has the focus.
    const explorer = page.locator(".explorer-folders-view");
    await eventually(async () => {
      await explorer.getByRole("treeitem", { name: "before.bgl.json", exact: true }).click(briefly);
      await explorer.getByRole("tree").press("F2", briefly);
      await explorer.locator("input").fill("before2.bgl.json", briefly);
    });
    await page.keyboard.press("Enter");
    await page.locator(".tab", { hasText: "before2.bgl.json" }).first().waitFor();
    await replaceText("() => 'second'");
    await vscode.command("File: Save All Files");
    await eventually(async () => assert.equal(await vscode.read("before2.bgl.json"), scripted("() => 'second'")));
    await closeScript();
  });

  it("opens a script at the line where it failed", async () => {
    const vscode = window();
    await vscode.run("throws.bgl.json");
    await vscode.runPanel.locator(".end").getByRole("button", { name: "line 3" }).click();
    await script().getByText("no tea").waitFor();
    await vscode.page.locator('[id="status.editor.selection"]').getByText("Ln 3, Col 3").waitFor();
    await closeScript();
  });
}
