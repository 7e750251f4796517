import assert from "node:assert/strict";
import { it } from "node:test";
import * as boards from "./boards";
import { eventually, expectTexts } from "./wait";
import type { Workbench } from "./workbench";

export const graphFiles = {
  "nested.bgl.json": boards.nested,
  "markup.bgl.json": boards.markup,
  "crowded.bgl.json": boards.crowded,
  "riddled.bgl.json": boards.riddled,
  "caller.bgl.json": boards.caller,
  "twenty.bgl.json": boards.twenty,
  "lit.bgl.json": boards.greeting(),
};

export function graphTests(window: () => Workbench): void {
  it("marks entry points and findings, and a double click goes to the text", async () => {
    const vscode = window();
    const { graph } = vscode;
    await vscode.openFile("nested.bgl.json");
    await vscode.command("BGL: Show Graph");
    await expectTexts(graph.locator(".card .name"), ["ask", "call", "say", "ghost"]);
    await expectTexts(graph.locator(".entry"), ["▶ default"]);
    await graph.getByRole("group", { name: "call.name → ghost.text" }).locator('[data-severity="error"]').waitFor({ state: "attached" });
    await graph.locator(".findings", { hasText: "ghost" }).waitFor();
    await graph.getByRole("group", { name: "say (output)" }).dblclick();
    await vscode.expectCursor("nested.bgl.json", '"#inner"},\n    {"id":');
  });

  it("selects a subgraph, zooms and pans, and works from the keyboard", async () => {
    const vscode = window();
    const { graph } = vscode;
    await vscode.openFile("nested.bgl.json");
    await graph.getByRole("combobox").selectOption("/graphs/inner");
    await expectTexts(graph.locator(".card .name"), ["take", "give"]);
    const node = graph.getByRole("group", { name: "give (output)" });
    const box = () => node.evaluate((element) => element.getBoundingClientRect().toJSON() as DOMRect);
    const opened = await box();
    await graph.locator(".canvas").press("ArrowLeft");
    await eventually(async () => assert.ok((await box()).x > opened.x));
    await graph.locator(".canvas").press("+");
    await eventually(async () => assert.ok((await box()).width > opened.width));
    await node.press("g");
    await vscode.expectCursor("nested.bgl.json", '"title":"Name"}}}}},{"id":');
  });

  it("follows the editor and its edits, and lights the run's path as it goes", async () => {
    const vscode = window();
    const { graph } = vscode;
    await vscode.run("lit.bgl.json");
    await expectTexts(graph.locator('[data-run="current"] .name'), ["ask"]);
    assert.equal(await graph.locator(".line.taken").count(), 0);
    await vscode.answer("Name", "Ada");
    await expectTexts(graph.locator('[data-run="visited"] .name'), ["ask", "greet", "say"]);
    assert.equal(await graph.locator(".line.taken").count(), 2);

    await vscode.placeCursor("lit.bgl.json", '"id":"say');
    await vscode.page.keyboard.type("2");
    await expectTexts(graph.locator(".card .name"), ["ask", "greet", "say2", "say"]);
    await vscode.command("File: Revert File");
  });

  it("opens the board that a node calls, with a way back", async () => {
    const vscode = window();
    const { graph } = vscode;
    await vscode.openFile("caller.bgl.json");
    await vscode.command("BGL: Show Graph");
    await expectTexts(graph.locator(".card .name"), ["Interviewer", "helper"]);
    await graph.getByRole("button", { name: "Open lit.bgl.json" }).click();
    await expectTexts(graph.locator(".card .name"), ["ask", "greet", "say"]);
    await graph.getByRole("button", { name: "← caller.bgl.json" }).click();
    await expectTexts(graph.locator(".selected .name"), ["Interviewer"]);
    await graph.getByRole("group", { name: "helper (#inner)" }).press("o");
    await expectTexts(graph.locator(".card .name"), ["Farewell"]);
    await graph.locator(".back").waitFor();
    await graph.getByRole("combobox").selectOption("");
    await graph.locator(".back").waitFor({ state: "hidden" });
  });

  it("shows a node's title and id, and finds it by either", async () => {
    const vscode = window();
    const { graph } = vscode;
    await vscode.openFile("caller.bgl.json");
    await graph.locator(".card", { hasText: "Interviewer" }).getByText("invoke-27a1", { exact: true }).waitFor();
    await graph.getByRole("searchbox").fill("27A1");
    await expectTexts(graph.locator(".match .name"), ["Interviewer"]);
    await graph.getByRole("searchbox").fill("farewell");
    await expectTexts(graph.locator(".match .detail").first(), ["give-9f · output"]);
    await graph.getByRole("searchbox").clear();
  });

  it("is not covered by a board that is opened while it has the focus", async () => {
    const vscode = window();
    const { graph, page } = vscode;
    await graph.locator(".canvas").click({ position: { x: 2, y: 2 } });
    await page.locator(".editor-group-container.active .tab.active", { hasText: "Graph of" }).waitFor();
    await vscode.openFile("twenty.bgl.json");
    await vscode.command("BGL: Show Graph");
    await expectTexts(page.locator(".tab.active .label-name"), ["twenty.bgl.json", "Graph of twenty.bgl.json"]);
  });

  it("opens twenty nodes whole and readable", async () => {
    const vscode = window();
    await vscode.openFile("twenty.bgl.json");
    await eventually(async () => {
      const readable = await vscode.graph.locator(".card .name").evaluateAll((names) =>
        names.map((name) => name.getBoundingClientRect()).filter((box) => box.height >= 10 && box.top > 0 && box.left > 0 && box.bottom < innerHeight && box.right < innerWidth).length,
      );
      assert.equal(readable, 20);
    });
  });

  it("names its limit in place of a graph beyond it", async () => {
    const vscode = window();
    await vscode.openFile("crowded.bgl.json");
    await vscode.graph.getByText("This graph has 301 nodes and 0 wires. Up to 300 nodes").waitFor();
  });

  it("counts the findings that it does not list", async () => {
    const vscode = window();
    await vscode.openFile("riddled.bgl.json");
    await vscode.graph.getByText(/^… and \d+ more, in the Problems view$/).waitFor();
    assert.equal(await vscode.graph.locator(".findings .message").count(), 100);
  });

  it("shows HTML in a node's id and in an output as text", async () => {
    const vscode = window();
    const { graph, runPanel } = vscode;
    await vscode.run("markup.bgl.json");
    await expectTexts(runPanel.locator(".output .bubble"), [boards.markupText]);
    await expectTexts(runPanel.locator(".trace .node"), ["source", boards.markupId]);
    await graph.locator(".name", { hasText: "<img src=" }).waitFor();
    for (const frame of [graph, runPanel]) {
      assert.equal(await frame.locator("img, image, b").count(), 0);
      assert.match((await frame.locator('meta[http-equiv="Content-Security-Policy"]').getAttribute("content")) ?? "", /^default-src 'none'; script-src 'nonce-/);
    }
  });
}
