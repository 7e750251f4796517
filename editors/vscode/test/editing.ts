import assert from "node:assert/strict";
import { it } from "node:test";
import * as boards from "./boards";
import { eventually, expectTexts } from "./wait";
import { briefly, type Workbench } from "./workbench";

export const editingFiles = {
  "typo.bgl.json": boards.greeting("strat"),
  "port.bgl.json": boards.portless,
  "wireless.bgl.json": boards.wireless,
  "rename.bgl.json": boards.greeting(),
  "plain-board.json": boards.greeting(),
  "other.json": '{"nodes":[{"id":1}],"edges":[{"source":1,"target":1}]}',
  "pet.json": '{ "$schema": "./pet.schema.json", "" }',
  "pet.schema.json": '{ "properties": { "species": { "type": "string" } } }',
  "bgl.config.json": "{ }",
};

export function editingTests(window: () => Workbench): void {
  it("shows a start-tag problem, mends it with the quick fix, and runs the unsaved text from the lens", async () => {
    const vscode = window();
    const { page, editor, runPanel } = vscode;
    await vscode.openFile("typo.bgl.json");
    await editor.locator(".squiggly-warning").waitFor({ state: "attached" });
    await vscode.placeCursor("typo.bgl.json", '["str');
    await eventually(async () => {
      await page.keyboard.press("Control+.");
      await page.locator(".action-widget .monaco-list-row.focused", { hasText: '"start"' }).waitFor(briefly);
    });
    await page.keyboard.press("Enter");
    await editor.locator(".squiggly-warning").waitFor({ state: "detached" });

    await vscode.run("typo.bgl.json");
    await vscode.answer("Name", "Ada");
    await expectTexts(runPanel.locator(".output .bubble"), ["Hello, Ada!"]);
    await expectTexts(runPanel.locator(".log .text"), ["greeting Ada"]);
    await expectTexts(runPanel.locator(".status"), ["done"]);
    await editor.click({ position: { x: 600, y: 8 } });
    await vscode.expectSaved("typo.bgl.json", (text) => assert.equal(text, boards.greeting()));
  });

  it("completes a port", async () => {
    const vscode = window();
    await vscode.openFile("port.bgl.json");
    await vscode.placeCursor("port.bgl.json", '"out":"');
    await (await vscode.suggestion("name")).click();
    await vscode.expectSaved("port.bgl.json", (text) => assert.equal(text, boards.portless.replace('"out":""', '"out":"name"')));
  });

  it("suggests at each blank of a wire's snippet without being asked", async () => {
    const vscode = window();
    const { page } = vscode;
    const accept = (label: string) => page.locator(".suggest-widget.visible .monaco-list-row").filter({ has: page.getByText(label, { exact: true }) }).first().click();
    await vscode.openFile("wireless.bgl.json");
    await vscode.placeCursor("wireless.bgl.json", '"edges": [\n');
    await (await vscode.suggestion("one port")).click();
    await accept("ask");
    await page.keyboard.press("Tab");
    await accept("say");
    await page.keyboard.press("Tab");
    await accept("name");
    await vscode.expectSaved("wireless.bgl.json", (text) => assert.match(text, /"from": "ask", "to": "say", "out": "name"/));
  });

  it("renames a node", async () => {
    const vscode = window();
    await vscode.openFile("rename.bgl.json");
    await vscode.placeCursor("rename.bgl.json", '"id":"gr');
    const box = vscode.page.locator(".rename-box input");
    await eventually(async () => {
      await vscode.page.keyboard.press("F2");
      await box.fill("welcome", briefly);
    });
    await box.press("Enter");
    await vscode.expectSaved("rename.bgl.json", (text) => assert.equal(text, boards.greeting().replaceAll('"greet"', '"welcome"')));
  });

  it("shows a syntax error and an outline entry once, in a board named like any JSON file", async () => {
    const vscode = window();
    const { page } = vscode;
    await vscode.openFile("plain-board.json");
    await page.locator('[id="status.editor.mode"]', { hasText: "BGL" }).waitFor();
    await vscode.command("Go to Symbol in Editor...");
    await vscode.quickPickRow("greet").waitFor();
    const symbols = await page.locator(".quick-input-list .label-name").allTextContents();
    assert.deepEqual(symbols, [...new Set(symbols)]);
    await page.keyboard.press("Escape");

    await vscode.placeCursor("plain-board.json", '"in":"text"}');
    await page.keyboard.type(",");
    await vscode.command("Problems: Focus on Problems View");
    await page.getByPlaceholder("Filter (e.g.").fill("**/plain-board.json");
    const errors = page.locator('.markers-panel .monaco-list-row[aria-label^="Error"]');
    await eventually(async () => assert.deepEqual((await errors.allTextContents()).map((text) => text.includes("json-syntax")), [true]));
    await vscode.command("File: Revert File");
  });

  it("completes a key of bgl.config.json, and $schema once", async () => {
    const vscode = window();
    await vscode.openFile("bgl.config.json");
    await vscode.placeCursor("bgl.config.json", "{ ");
    await vscode.suggestion("geminiModel");
    assert.equal(await vscode.page.locator(".suggest-widget.visible .monaco-list-row", { hasText: "$schema" }).count(), 1);
    await vscode.page.keyboard.press("Escape");
  });

  it("leaves other JSON to VS Code, with no question about which formatter to use", async () => {
    const vscode = window();
    const { page } = vscode;
    await vscode.openFile("other.json");
    await vscode.command("Format Document");
    const formatted = JSON.stringify(JSON.parse(editingFiles["other.json"]), null, 4);
    await vscode.expectSaved("other.json", (text) => assert.equal(text, formatted));
    await expectTexts(page.locator('[id="status.editor.mode"]'), ["JSON"]);
    assert.equal(await vscode.lens("Run").count(), 0);

    await vscode.openFile("pet.json");
    await vscode.placeCursor("pet.json", ', "');
    await vscode.suggestion("species");
    await page.keyboard.press("Escape");
  });
}
