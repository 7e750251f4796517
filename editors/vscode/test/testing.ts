import assert from "node:assert/strict";
import { it } from "node:test";
import * as boards from "./boards";
import { eventually, expectTexts } from "./wait";
import { briefly, type Workbench } from "./workbench";

export const testingFiles = { "a-tested.bgl.json": boards.greeting() };

export function testingTests(window: () => Workbench): void {
  const mark = (state: string) => window().editor.locator(`.testing-run-glyph.codicon-testing-${state}-icon`);

  it("saves a run as a case, which passes, and shows the difference once the board is broken", async () => {
    const vscode = window();
    const { runPanel, page } = vscode;
    await vscode.run("a-tested.bgl.json");
    await vscode.answer("Name", "Ada");
    await expectTexts(runPanel.locator(".status"), ["done"]);
    await runPanel.getByRole("button", { name: "Save as test" }).click();
    await mark("passed").waitFor();
    const saved = JSON.parse(await vscode.read("a-tested.bgltest.json")) as { cases: { inputs: unknown; expect: unknown }[] };
    assert.deepEqual(saved.cases.map(({ inputs, expect }) => ({ inputs, expect })), [{ inputs: [{ name: "Ada" }], expect: { outputs: [{ text: "Hello, Ada!" }] } }]);

    await vscode.write("a-tested.bgl.json", boards.greeting().replace("Hello", "Goodbye"));
    await eventually(async () => {
      await vscode.lens("Run").first().click(briefly);
      await mark("failed").waitFor(briefly);
    });
    const line = (text: RegExp) => page.locator(".monaco-diff-editor .view-line:visible", { hasText: text }).first();
    await eventually(async () => {
      await page.locator(".test-error-content-widget").first().click(briefly);
      await line(/Goodbye,\sAda!/).waitFor(briefly);
    });
    await line(/Hello,\sAda!/).waitFor();
  });

  it("marks the nodes that the cases covered", async () => {
    const vscode = window();
    await vscode.command("Test: Run All Tests with Coverage");
    await vscode.page.locator(".explorer-folders-view .test-coverage-bars", { hasText: "100%" }).waitFor();
    await vscode.openFile("a-tested.bgl.json");
    await vscode.page.locator(".coverage-deco-gutter.coverage-deco-hit").first().waitFor({ state: "attached" });
    await vscode.command("Test: Clear All Results");
  });
}
