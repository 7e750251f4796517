import assert from "node:assert/strict";
import { it } from "node:test";
import * as boards from "./boards";
import { serve } from "./service";
import { eventually, expectTexts } from "./wait";
import { briefly, type Workbench } from "./workbench";

export const valueFiles = {
  "invoice.bgl.json": boards.invoice,
  "items.bgl.json": boards.fetchingEach(""),
  "stalls.bgl.json": boards.stallsWithin,
  "jammed.bgl.json": boards.failsWithin,
};

export function valueTests(window: () => Workbench): void {
  const leaf = (section: string, key: string) => window().runPanel.locator(`[data-section="${section}"] .leaf`, { hasText: `${key}: ` });

  it("finds a wrong value with no breakpoint, and runs the mended node alone", async () => {
    const vscode = window();
    const { runPanel, graph, page } = vscode;
    await vscode.run("invoice.bgl.json");
    await expectTexts(runPanel.locator(".output .bubble"), ["Alexandra Hamilton-Smith owes 201.2"]);
    await runPanel.locator(".trace").getByRole("button", { name: "bill" }).click();
    await expectTexts(leaf("inputs", "gross"), ["gross: 201.2"]);

    await vscode.command("BGL: Show Graph");
    await graph.getByRole("group", { name: "tax (runJavascript)" }).click();
    await expectTexts(runPanel.locator(".inspector .title .node"), ["tax"]);
    await expectTexts(leaf("inputs", "net"), ["net: 200"]);
    await expectTexts(leaf("results", "gross"), ["gross: 201.2"]);

    await vscode.openFile("invoice.bgl.json");
    await vscode.placeCursor("invoice.bgl.json", "order.net +");
    await page.keyboard.press("Backspace");
    await page.keyboard.type("*");
    await vscode.startingRun(() => runPanel.getByRole("button", { name: "Run this node again" }).click());
    await expectTexts(leaf("results", "gross"), ["gross: 240"]);
    await expectTexts(runPanel.locator(".trace .node"), ["tax"]);
  });

  it("shows in a hover what went through a wire, with a link to all of it", async () => {
    const vscode = window();
    const hover = vscode.page.locator(".monaco-hover", { hasText: "on this wire" });
    await vscode.placeCursor("invoice.bgl.json", '{"from":"or');
    await eventually(async () => {
      await vscode.command("Show or Focus Hover");
      await hover.getByText("Alexandra").waitFor(briefly);
    });
    await hover.getByText("Open in full").click();
    await vscode.page.locator('.monaco-editor[data-uri*="bglls-values"] .view-line', { hasText: "Leeds" }).waitFor();
    await vscode.command("View: Close Editor");
    await vscode.openFile("invoice.bgl.json");
    await vscode.command("View: Revert and Close Editor");
  });

  it("has each item's visit, with its request and reply", async (test) => {
    const address = await serve(test, (request, response) => response.setHeader("Content-Type", "application/json").end(JSON.stringify({ page: request.url })));
    const vscode = window();
    const { runPanel } = vscode;
    await vscode.write("items.bgl.json", boards.fetchingEach(address));
    await vscode.run("items.bgl.json");
    await runPanel.getByRole("button", { name: "Allow for this run" }).click();
    await expectTexts(runPanel.locator(".status"), ["no output"]);
    await runPanel.locator(".trace li").first().click();
    await runPanel.locator(".near").getByRole("button", { name: "item 1 · get" }).click();
    await expectTexts(leaf("requests", "url"), [`url: "${address}b"`]);
    const isWhole = (element: Element) => element.clientWidth > 0 && element.scrollWidth <= element.clientWidth;
    for (const part of [".title", ".title .own"]) assert.ok(await runPanel.locator(`.inspector ${part}`).evaluate(isWhole), `${part} is cut`);
    await runPanel.getByRole("combobox", { name: "Visit" }).selectOption({ index: 0 });
    await expectTexts(leaf("requests", "page"), ['page: "/a"']);
    await runPanel.getByRole("button", { name: "Close the values" }).click();
    await runPanel.locator(".inspector").waitFor({ state: "hidden" });
  });

  it("follows a stall back by links, and outlines it until the board is edited", async () => {
    const vscode = window();
    const { runPanel, graph } = vscode;
    await vscode.run("stalls.bgl.json");
    await expectTexts(graph.locator('[data-run="stalled"] .name'), ["say"]);
    await runPanel.locator(".step", { hasText: 'which gave only "small"' }).getByRole("button", { name: '"gate"' }).click();
    await vscode.expectCursor("stalls.bgl.json", '"inner":{"nodes":[{"id":');
    await vscode.placeCursor("stalls.bgl.json", '"type":"invoke"');
    await vscode.page.keyboard.type(" ");
    await expectTexts(graph.locator('[data-run="visited"] .name'), ["call"]);
    await eventually(async () => assert.equal(await graph.locator('[data-run="stalled"]').count(), 0));
    await vscode.command("View: Revert and Close Editor");
  });

  it("marks and links the whole path of a failure", async () => {
    const vscode = window();
    await vscode.run("jammed.bgl.json");
    await expectTexts(vscode.graph.locator('[data-run="failed"] .name'), ["call"]);
    await expectTexts(vscode.runPanel.locator(".step button"), ['"call" (jammed.bgl.json:3)', '"gate" (jammed.bgl.json:9)']);
  });
}
