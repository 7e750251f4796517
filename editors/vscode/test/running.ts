import assert from "node:assert/strict";
import { it } from "node:test";
import * as boards from "./boards";
import { serve } from "./service";
import { eventually, expectTexts } from "./wait";
import type { Workbench } from "./workbench";

export const runningFiles = {
  "chat.bgl.json": boards.chat,
  "form.bgl.json": boards.form,
  "labels.bgl.json": boards.labels,
  "picture.bgl.json": boards.picture,
  "failing.bgl.json": boards.failing,
  "wordy.bgl.json": boards.wordy,
  "stuck.bgl.json": boards.stuck,
  "endless.bgl.json": boards.endless,
  "download.bgl.json": boards.download(""),
};

export function runningTests(window: () => Workbench): void {
  it("holds a two-turn chat", async () => {
    const vscode = window();
    const { runPanel, page } = vscode;
    await vscode.run("chat.bgl.json");
    await vscode.answer("Message", "hello");
    await expectTexts(runPanel.locator(".bubble"), ["hello", "You said hello"]);
    // The second turn needs no mouse: the field has the focus, and is empty.
    await runPanel.locator("textarea:focus").waitFor();
    await page.keyboard.type("goodbye");
    await page.keyboard.press("Enter");
    await expectTexts(runPanel.locator(".bubble"), ["hello", "You said hello", "goodbye", "You said goodbye"]);
    await runPanel.getByRole("button", { name: "Stop" }).click();
    await expectTexts(runPanel.locator(".status"), ["stopped"]);
    assert.equal(await runPanel.locator("form").count(), 0);
  });

  it("makes a form from the schema, says what is wrong with an answer, and holds the last answers", async () => {
    const vscode = window();
    const { runPanel } = vscode;
    await vscode.run("form.bgl.json");
    assert.equal(await runPanel.getByLabel("Count").inputValue(), "2");
    await runPanel.getByLabel("Size").selectOption("large");
    await runPanel.getByLabel("Note").fill("two\nlines");
    await vscode.answer("Extras", "[1,");
    await runPanel.locator(".field .problem").waitFor();
    await vscode.answer("Extras", "[1]");
    await expectTexts(runPanel.locator(".output .bubble"), [JSON.stringify([3, "large", "two\nlines", [1]])]);

    await vscode.startingRun(() => runPanel.getByRole("button", { name: "Run again" }).click());
    assert.equal(await runPanel.getByLabel("Size").inputValue(), "large");
    assert.equal(await runPanel.getByLabel("Note").inputValue(), "two\nlines");
    await vscode.command("BGL: Stop Board");
    await expectTexts(runPanel.locator(".status"), ["stopped"]);
  });

  it("runs a label from its lens, and from the editor's title", async () => {
    const vscode = window();
    await vscode.run("labels.bgl.json", /Invoke.*late/);
    await expectTexts(vscode.runPanel.locator(".output .bubble"), ["Good evening"]);
    await vscode.startingRun(async () => {
      await vscode.page.locator(".editor-actions").getByRole("button", { name: "Run Board" }).click();
      await vscode.quickPickRow("default").click();
    });
    await expectTexts(vscode.runPanel.locator(".output .bubble"), ["Good morning"]);
  });

  it("shows a model's text as text and its image as an image", async () => {
    const vscode = window();
    await vscode.run("picture.bgl.json");
    await expectTexts(vscode.runPanel.locator(".output .text"), ["A square"]);
    await eventually(async () => assert.equal(await vscode.runPanel.locator("img").evaluate((image: HTMLImageElement) => image.naturalWidth), 24));
  });

  it("says why a run failed, and leads from the trace to the node", async () => {
    const vscode = window();
    await vscode.run("failing.bgl.json");
    await vscode.runPanel.locator(".end", { hasText: "out of tea" }).waitFor();
    await vscode.runPanel.locator(".trace").getByRole("button", { name: "explode" }).click();
    await vscode.expectCursor("failing.bgl.json", '"id":');
  });

  it("stops a stuck script", async () => {
    const vscode = window();
    await vscode.run("stuck.bgl.json");
    await expectTexts(vscode.runPanel.locator(".trace .node"), ["spin"]);
    await expectTexts(vscode.runPanel.locator(".status"), ["running"]);
    await vscode.runPanel.getByRole("button", { name: "Stop" }).click();
    await expectTexts(vscode.runPanel.locator(".status"), ["stopped"]);
  });

  it("keeps the panel bounded under endless output", async () => {
    const vscode = window();
    const { runPanel } = vscode;
    await vscode.run("endless.bgl.json");
    await runPanel.locator(".conversation").getByText("Only the last 500 are kept").waitFor();
    await runPanel.getByRole("button", { name: "Stop" }).click();
    await expectTexts(runPanel.locator(".status"), ["stopped"]);
    assert.equal(await runPanel.locator(".conversation li").count(), 500);
    assert.equal(await runPanel.locator(".trace li").count(), 500);
  });

  it("shows the start of a long text, and opens all of it in an editor", async () => {
    const vscode = window();
    await vscode.run("wordy.bgl.json");
    await vscode.runPanel.getByRole("button", { name: "4 more characters" }).click();
    await vscode.page.locator('.monaco-editor[data-uri^="untitled"] .view-line', { hasText: "aaaa" }).first().waitFor();
    await vscode.command("View: Revert and Close Editor");
  });

  it("reaches a private host only once it is allowed", async (test) => {
    let requests = 0;
    const address = await serve(test, (_, response) => response.end(`reply ${++requests}`));
    const vscode = window();
    const { runPanel } = vscode;
    await vscode.write("download.bgl.json", boards.download(address));

    await vscode.run("download.bgl.json");
    await runPanel.getByRole("button", { name: "Refuse" }).click();
    await expectTexts(runPanel.locator(".status"), ["failed"]);
    assert.equal(requests, 0);
    await vscode.run("download.bgl.json");
    await runPanel.getByRole("button", { name: "Allow for this run" }).click();
    await expectTexts(runPanel.locator(".output .bubble"), ["reply 1"]);
  });
}
