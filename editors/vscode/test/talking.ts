// The run panel as a place to talk to a model.
import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { it } from "node:test";
import * as boards from "./boards";
import { serve } from "./service";
import { eventually, expectTexts } from "./wait";
import { briefly, type Workbench } from "./workbench";

export const talkingFiles = {
  "asker.bgl.json": boards.askingAfter(""),
  "deep.bgl.json": boards.deep,
  "guarded.bgl.json": boards.guarded,
  "keyed.bgl.json": boards.keyed(""),
  "limits.bgl.json": boards.limits,
  "model.bgl.json": boards.model,
  "sharing.bgl.json": boards.sharing(""),
  "notes.txt": "from the file",
};

export function talkingTests(window: () => Workbench): void {
  it("shows only the new turns, under their speakers, and a second Enter sends nothing", async () => {
    const vscode = window();
    const { runPanel, page } = vscode;
    await vscode.run("model.bgl.json");
    await vscode.answer("Message", "one");
    await expectTexts(runPanel.locator(".output .speaker"), ["context (model)"]);
    await runPanel.locator("textarea:focus").waitFor();
    await page.keyboard.press("Enter");
    await page.keyboard.type("two");
    await page.keyboard.press("Enter");
    await expectTexts(runPanel.locator(".input .bubble"), ["one", "two"]);
    await expectTexts(runPanel.locator(".output strong"), ["one", "two"]);
    await runPanel.getByRole("button", { name: "1 earlier turn" }).last().click();
    await expectTexts(runPanel.locator(".output .port"), ["context (user)", "context (model)"]);
    await runPanel.locator("option:checked", { hasText: /^Run model.bgl.json · .*\d:\d\d.* · “one”$/ }).waitFor({ state: "attached" });
  });

  it("renders Markdown with no HTML, image or command, and switches to its source", async () => {
    const vscode = window();
    const { runPanel } = vscode;
    await vscode.run("model.bgl.json");
    await vscode.answer("Message", "tea");
    await expectTexts(runPanel.locator(".markdown :is(li, td, pre)"), ["first & <b>raw</b>", "[image: map]", "run and docs", "1", "let x;\n"]);
    assert.equal(await runPanel.locator("img, b").count(), 0);
    assert.deepEqual(await runPanel.locator("a").evaluateAll((links) => links.map((link) => link.getAttribute("href"))), ["http://outside.test/map.png", "https://outside.test/docs"]);
    await runPanel.getByRole("button", { name: "Source" }).click();
    await expectTexts(runPanel.locator(".output .bubble"), [`You said **tea**${boards.markdown}`]);
  });

  it("attaches a picked file to a message", async () => {
    const vscode = window();
    const { runPanel, page } = vscode;
    await vscode.run("model.bgl.json");
    await runPanel.getByLabel("Message").fill("Sum it up");
    await runPanel.getByRole("button", { name: "Attach a file" }).click();
    const dialog = page.locator(".quick-input-widget");
    await vscode.quickPickRow("..").waitFor();
    await dialog.locator("input.input").fill(`${vscode.folder}/notes.txt`);
    await eventually(async () => {
      if (await dialog.isVisible()) await dialog.getByRole("button", { name: "Attach" }).click(briefly);
      assert.equal(await runPanel.getByLabel("Message").inputValue(), "@notes.txt\nSum it up");
    });
    await runPanel.getByRole("button", { name: "Send" }).click();
    await expectTexts(runPanel.locator(".input .text"), ["from the file", "Sum it up"]);
    await vscode.command("BGL: Stop Board");
  });

  it("refuses what the schema forbids, and sends a cleared default as the empty string", async () => {
    const vscode = window();
    const { runPanel } = vscode;
    await vscode.run("limits.bgl.json");
    await runPanel.getByLabel("Fruits").fill('"apple"');
    await runPanel.getByLabel("Id").fill("9007199254740993");
    await runPanel.getByLabel("Prefix").fill("");
    await vscode.answer("Share", "999");
    await expectTexts(runPanel.locator(".field .problem"), [
      "it must be array",
      "9007199254740993 has too many digits for a number, and would become 9007199254740992",
      "it must be <= 10",
    ]);
    await runPanel.getByLabel("Fruits").fill('["apple"]');
    await runPanel.getByLabel("Id").fill("7");
    await vscode.answer("Share", ".5");
    await expectTexts(runPanel.locator(".output .bubble"), ['[["apple"],7,0.5,""]']);
  });

  it("remembers answers over a reload, until they are forgotten", async () => {
    const vscode = window();
    const share = vscode.runPanel.getByLabel("Share");
    await vscode.reload();
    await vscode.run("limits.bgl.json");
    assert.equal(await share.inputValue(), ".5");
    await vscode.command("BGL: Forget Answers");
    await expectTexts(vscode.runPanel.locator(".status"), ["stopped"]);
    await vscode.run("limits.bgl.json");
    assert.equal(await share.inputValue(), "");
    await vscode.command("BGL: Stop Board");
  });

  it("says what a node waits for, and stays on the chosen run when another asks", async (test) => {
    const signals = new EventEmitter();
    const released = once(signals, "release");
    const address = await serve(test, (_, response) => void released.then(() => response.end("late")));
    const vscode = window();
    const { runPanel } = vscode;
    await vscode.write("asker.bgl.json", boards.askingAfter(address));
    await vscode.run("asker.bgl.json");
    await runPanel.getByRole("button", { name: "Allow for this run" }).click();
    await runPanel.locator(".activity", { hasText: /^get.*waits for a reply from 127\.0\.0\.1.*\d s$/ }).waitFor();

    await vscode.run("deep.bgl.json");
    await expectTexts(runPanel.locator(".trace .own").last(), [" › spin"]);
    signals.emit("release");
    const toWaiting = runPanel.getByRole("button", { name: "Run asker.bgl.json waits for you" });
    await toWaiting.waitFor();
    assert.equal(await runPanel.locator("form").count(), 0);
    await runPanel.getByRole("button", { name: "Stop" }).click();
    await expectTexts(runPanel.locator(".status"), ["stopped"]);
    await toWaiting.click();
    await vscode.answer("Name", "Ada");
    await expectTexts(runPanel.locator(".output .bubble"), ["Ada"]);
  });

  it("keeps the end of a long path in the trace", async () => {
    const vscode = window();
    const row = vscode.runPanel.locator(".trace li", { hasText: "spin" });
    await vscode.run("deep.bgl.json");
    const isCut = (element: Element) => element.scrollWidth > element.clientWidth;
    assert.deepEqual([await row.locator(".callers").evaluate(isCut), await row.locator(".own").evaluate(isCut), await row.evaluate(isCut)], [true, false, false]);
    await vscode.runPanel.getByRole("button", { name: "Stop" }).click();
  });

  it("trims a pasted key, and offers to replace one that the service rejected", async (test) => {
    const keys: unknown[] = [];
    const address = await serve(test, ({ headers }, response) => {
      keys.push(headers["x-key"]);
      response.writeHead(headers["x-key"] === "[good-key-1234]" ? 200 : 401).end("welcome");
    });
    const vscode = window();
    const { runPanel } = vscode;
    const grant = async (key: string) => {
      await runPanel.getByLabel("Value of DOOR_KEY").fill(key);
      await runPanel.getByRole("button", { name: "Store and grant" }).click();
      await runPanel.getByRole("button", { name: "Allow for this run" }).click();
    };
    await vscode.write("keyed.bgl.json", boards.keyed(address));
    await vscode.run("keyed.bgl.json");
    await grant("stale-key-1234");
    await vscode.startingRun(() => runPanel.getByRole("button", { name: "Replace it and run again" }).click());
    await runPanel.locator("form", { hasText: "rejected" }).waitFor();
    await grant("  good-key-1234 ");
    await expectTexts(runPanel.locator(".output .bubble"), ["welcome"]);
    assert.deepEqual(keys, ["[stale-key-1234]", "[good-key-1234]"]);
  });

  it("hides a password and that key in a form, keeps neither, and sends no message twice", async () => {
    const vscode = window();
    const { runPanel, page } = vscode;
    const [said, pin, cups] = [runPanel.getByLabel("Said"), runPanel.getByLabel("Pin"), runPanel.getByLabel("Cups")];
    const send = async (count: string) => {
      await said.fill("my good-key-1234");
      await pin.fill("hunter-two");
      await vscode.answer("Cups", count);
    };
    await vscode.run("guarded.bgl.json");
    assert.equal(await pin.getAttribute("type"), "password");
    await send("many");
    await runPanel.locator(".field .problem").first().waitFor();
    assert.deepEqual([await said.inputValue(), await pin.inputValue()], ["", ""]);
    await send("2");
    await expectTexts(runPanel.locator(".output .bubble"), ["2"]);
    await runPanel.locator("textarea[data-message]:focus").waitFor();
    await page.keyboard.press("Enter");
    await said.fill("more");
    await vscode.answer("Cups", "3");
    await expectTexts(runPanel.locator(".output .bubble"), ["2", "3"]);
    assert.doesNotMatch((await runPanel.locator("body").textContent()) ?? "", /good-key|hunter/);

    await vscode.reload();
    await vscode.run("guarded.bgl.json");
    assert.deepEqual([await said.inputValue(), await pin.inputValue(), await cups.inputValue()], ["", "", "3"]);
    await vscode.command("BGL: Stop Board");
  });

  it("asks before a remote board shares a run with that key", async (test) => {
    const address = await serve(test, (_, response) => response.end(boards.labels));
    const vscode = window();
    const { runPanel } = vscode;
    await vscode.write("sharing.bgl.json", boards.sharing(`${address}remote.bgl.json`));
    await vscode.run("sharing.bgl.json");
    const grant = runPanel.getByRole("button", { name: /for this run$/ });
    const granted = [await grant.textContent()];
    await grant.click();
    await eventually(async () => assert.notEqual(await grant.textContent(), granted[0]));
    granted.push(await grant.textContent());
    await grant.click();
    assert.deepEqual(granted.sort(), ["Allow for this run", "Trust its boards for this run"]);
    await expectTexts(runPanel.locator(".output .bubble"), ["Good morning"]);
  });
}
