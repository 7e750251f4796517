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
    await runPanel.getByRole("button", { name: "Save as test" }).dblclick();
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

  it("debugs the case on F5, and marks it as it went", async () => {
    const vscode = window();
    await vscode.page.keyboard.press("Escape");
    for (const [greeting, verdict] of [["Hello", "passed"], ["Goodbye", "failed"]] as const) {
      await vscode.write("a-tested.bgl.json", boards.greeting().replace("Hello", greeting));
      // The board is open, and the editor takes a moment to read it again.
      await eventually(async () => {
        await vscode.placeCursor("a-tested.bgltest.json", '"inputs"');
        await vscode.startingRun(() => vscode.page.keyboard.press("F5"), 4 * briefly.timeout);
        await vscode.runPanel.locator(".status", { hasText: `case ${verdict}` }).waitFor({ timeout: 2 * briefly.timeout });
      });
      await mark(verdict).waitFor();
    }
    assert.ok(await vscode.runPanel.getByRole("button", { name: "Save as test" }).isDisabled());
    await vscode.command("Notifications: Clear All Notifications");
    await vscode.command("View: Show Explorer");
  });

  it("updates the expected outputs once, and not again on Rerun Last Run", async () => {
    const vscode = window();
    await vscode.openFile("a-tested.bgltest.json");
    await vscode.command("BGL: Update Expected Outputs");
    await mark("passed").waitFor();
    await vscode.command("View: Close Other Editors in Group");
    await vscode.write("a-tested.bgl.json", boards.greeting().replace("Hello", "Broken"));
    await eventually(async () => {
      await vscode.command("Test: Rerun Last Run");
      await mark("failed").waitFor(briefly);
    });
    assert.match(await vscode.read("a-tested.bgltest.json"), /Goodbye, Ada!/);
  });

  it("marks the nodes that the cases covered", async () => {
    const vscode = window();
    await vscode.command("Test: Run All Tests with Coverage");
    await vscode.page.locator(".explorer-folders-view .test-coverage-bars", { hasText: "100%" }).waitFor();
    await vscode.openFile("a-tested.bgl.json");
    await vscode.page.locator(".coverage-deco-gutter.coverage-deco-hit").first().waitFor({ state: "attached" });
    await vscode.command("Test: Clear All Results");
  });

  it("shows a result while a slow case runs, and keeps it on Cancel", async () => {
    const vscode = window();
    await vscode.write("a-slow.bgl.json", boards.mayBeStuck);
    const caseOf = (name: string, spins: boolean) => ({ name, timeout: "10m", inputs: [{ spins }], expect: { outputs: [{ text: 1 }] } });
    await vscode.write("a-slow.bgltest.json", JSON.stringify({ board: "a-slow.bgl.json", cases: [caseOf("slow", true), caseOf("quick", false)] }, null, 2));
    await vscode.openFile("a-slow.bgltest.json");
    await vscode.lens("Run all").click();
    await mark("passed").waitFor();
    await vscode.page.keyboard.press("Control+;");
    await vscode.page.keyboard.press("Control+x"); // Cancel Test Run
    await vscode.editor.locator(".testing-run-glyph.codicon-loading").first().waitFor({ state: "detached" });
    assert.equal(await mark("passed").count(), 1);
  });
}
