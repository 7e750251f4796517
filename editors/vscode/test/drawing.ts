import assert from "node:assert/strict";
import { it } from "node:test";
import type { Locator } from "playwright-core";
import { eventually, expectTexts } from "./wait";
import type { Workbench } from "./workbench";

const laidOut = `{
  "nodes": [
    { "id": "ask", "type": "input", "configuration": { "schema": { "properties": { "rows": { "type": "array" } } } }, "metadata": { "visual": { "x": 0, "y": 0 } } },
    { "id": "get", "type": "fetch", "metadata": { "visual": { "x": 250, "y": 0, "collapsed": true } } },
    { "id": "say", "type": "outptu", "metadata": { "visual": { "x": 250, "y": 240 } } }
  ],
  "edges": [
    { "from": "ask", "to": "say", "out": "rows", "in": "rows" }
  ]
}
`;

const noted = `{
  "metadata": {
    "comments": [
      { "id": "tab", "text": "Under the tab", "metadata": { "visual": { "x": 0, "y": -35 } } },
      { "id": "card", "text": "Under the card", "metadata": { "visual": { "x": 0, "y": 40 } } },
      { "id": "clear", "text": "In\\n\\nthe open", "metadata": { "visual": { "x": 180, "y": 0 } } }
    ]
  },
  "nodes": [{ "id": "ask", "type": "input", "metadata": { "tags": ["start"], "visual": { "x": 0, "y": 0 } } }],
  "edges": []
}
`;

const faraway = JSON.stringify({ nodes: [{ id: "ask", type: "input", metadata: { visual: { x: 5000, y: 5000 } } }], edges: [] });

export const drawingFiles = { "blank.bgl.json": "", "keys.bgl.json": "", "laid.bgl.json": laidOut, "noted.bgl.json": noted, "faraway.bgl.json": faraway };

interface Board {
  nodes: { id: string; configuration?: Record<string, unknown>; metadata?: { visual?: object; tags?: unknown[] } }[];
  edges: { from: string; to: string; out?: string; in?: string; optional?: boolean }[];
  graphs?: Record<string, Board>;
}

/** A user at the graph of one file. */
class Drawer {
  constructor(
    readonly vscode: Workbench,
    private readonly file: string,
  ) {}

  async open(): Promise<this> {
    await this.vscode.command("View: Close All Editors");
    await this.vscode.openFile(this.file);
    await this.vscode.command("BGL: Show Graph");
    await this.find(".canvas").click({ position: { x: 4, y: 4 } });
    return this;
  }

  find(selector: string): Locator {
    return this.vscode.graph.locator(selector);
  }

  card(id: string): Locator {
    return this.find(`[data-id="node:${id}"]`);
  }

  port(id: string, side: "in" | "out", name: string): Locator {
    return this.card(id).locator(`.port.${side} [data-handleid="port:${name}"]`);
  }

  press(key: string): Promise<void> {
    return this.vscode.page.keyboard.press(key);
  }

  /** Types into the list whose title begins so, and takes its first choice. */
  async choose(title: string, text: string): Promise<void> {
    const box = this.find(`.picker input[aria-label^="${title}"]`);
    await box.fill(text);
    await box.press("Enter");
    await box.waitFor({ state: "detached" });
  }

  /** Drags from the middle of an element to that of another, or by some pixels. `midway` is awaited before the button is let go. */
  async drag(from: Locator, to: Locator | [number, number], midway?: () => Promise<void>): Promise<void> {
    const { mouse } = this.vscode.page;
    await from.hover({ force: true });
    const [x, y] = await middleOf(from);
    const [endX, endY] = Array.isArray(to) ? [x + to[0], y + to[1]] : await middleOf(to);
    await mouse.down();
    await mouse.move(endX, endY, { steps: 6 });
    await midway?.();
    await mouse.up();
  }

  /** Saves from within the graph until the file passes a check. */
  expect(check: (board: Board, text: string) => void): Promise<void> {
    return this.vscode.expectSaved(this.file, (text) => check(JSON.parse(text) as Board, text));
  }

  expectWires(...wires: string[]): Promise<void> {
    return eventually(async () => assert.deepEqual(await this.find(".react-flow__edge").evaluateAll((all) => all.map((one) => one.ariaLabel)), wires));
  }

  positions(): Promise<string[]> {
    return this.find(".react-flow__node").evaluateAll((all) => all.map((one) => one.style.transform));
  }

  async focused(id: string): Promise<void> {
    await this.card(id).and(this.find(".selected:focus")).waitFor();
  }
}

async function middleOf(element: Locator): Promise<[number, number]> {
  const box = await element.boundingBox();
  assert.ok(box);
  return [box.x + box.width / 2, box.y + box.height / 2];
}

export function drawingTests(window: () => Workbench): void {
  it("builds a board with a branch from an empty file, runs it, and undoes every step", async () => {
    const user = await new Drawer(window(), "blank.bgl.json").open();
    const { graph, runPanel, page } = user.vscode;
    // The text before each step. Every gesture must make exactly one.
    const texts = [""];
    const step = async (gesture: () => Promise<unknown>) => {
      const before = await user.positions();
      await gesture();
      await user.expect((_, text) => assert.notEqual(text, texts.at(-1)));
      texts.push(await user.vscode.read("blank.bgl.json"));
      assert.deepEqual((await user.positions()).slice(0, before.length), before, "a node jumped");
    };
    const dropOnNothing = async (from: Locator, by: [number, number]) => {
      await graph.getByRole("button", { name: "Close" }).click();
      await graph.getByRole("button", { name: "Fit" }).click();
      await user.find(".canvas").press("-");
      await user.drag(from, by);
    };

    await step(async () => {
      await user.find(".canvas").dblclick({ position: { x: 30, y: 60 } });
      await user.choose("Add a node", "input");
    });
    await step(async () => {
      await graph.getByRole("button", { name: "Add a port to schema" }).click();
      await user.choose("Name the port", "n");
    });
    await step(() => graph.getByLabel("Type of n").selectOption("number"));
    await step(async () => {
      await dropOnNothing(user.port("input", "out", "n"), [70, 0]);
      await user.choose("Add a node", "runJavascript");
    });
    await step(() => graph.getByLabel("raw", { exact: true }).selectOption("true"));
    await step(async () => {
      await graph.getByLabel("code", { exact: true }).fill("function run({ n }) { return n > 9 ? { big: n } : { small: n }; }");
      await user.press("Enter");
    });
    for (const [port, down] of [["big", -100], ["small", 100]] as const) {
      await step(async () => {
        await dropOnNothing(user.port("runJavascript", "out", port), [20, down]);
        await user.choose("Add a node", "output");
      });
    }
    await user.expectWires("input.n → runJavascript.n", "runJavascript.big → output.big", "runJavascript.small → output-2.small");
    assert.equal(await user.find(".findings").count(), 0);
    assert.doesNotMatch(texts.at(-1) ?? "", /visual/);

    await graph.getByRole("button", { name: "Fit" }).click();
    await user.vscode.startingRun(() => user.find(".entry").click());
    await runPanel.getByLabel("n", { exact: true }).fill("12");
    await page.keyboard.press("Control+Enter");
    await expectTexts(runPanel.locator(".output .bubble"), ["12"]);
    await expectTexts(user.find('[data-run="visited"] .name'), ["input", "runJavascript", "output"]);

    await user.find(".canvas").click({ position: { x: 4, y: 4 } });
    for (const text of texts.slice(0, -1).reverse()) {
      await user.press("Control+z");
      await user.vscode.expectSaved("blank.bgl.json", (now) => assert.equal(now, text));
      await user.find(".canvas:focus").waitFor();
    }
    await graph.getByText("to add the first node").waitFor();
  });

  it("draws by keyboard alone", async () => {
    const user = await new Drawer(window(), "keys.bgl.json").open();
    await user.press("a");
    await user.choose("Add a node", "input");
    await user.focused("input");
    for (const [port, type] of [["text", "passthrough"], ["text", "output"]] as const) {
      await user.press("c");
      await user.choose("From which port", port);
      await user.choose("To which node", "A new node");
      await user.choose("Add a node", type);
      await user.focused(type);
    }
    await user.press("F2");
    await user.choose("Rename", "say");
    await user.focused("say");
    await user.press("c");
    await user.choose("From which port", "(no port)");
    await user.choose("To which node", "input");
    await user.expectWires("input.text → passthrough.text", "passthrough.text → say.text", "say → input");

    await user.card("input").press("s");
    await user.choose("Start tag", "default");
    await expectTexts(user.find(".entry"), ["▶ default"]);
    await user.press("F9");
    await user.card("input").locator(".breakpoint").waitFor();
    await user.press("F9");
    await user.find(".breakpoint").waitFor({ state: "detached" });

    await user.find('[data-id="wire:0"]').press("i");
    await user.choose("Add a node", "passthrough");
    await user.focused("passthrough-2");
    await user.card("passthrough").press("Control+Enter");
    await user.press("x");
    await user.choose("Name the subgraph", "middle");
    await user.focused("middle");
    await user.press("w");
    await user.choose("Which wire", "say");
    await user.find('[data-id="wire:1"].selected').waitFor();
    await user.press("o");
    await user.expectWires("input.text → middle.text", "middle.text → say.text, optional", "say → input");

    await user.card("say").press("Enter");
    await user.press("Shift+ArrowDown");
    await user.expect(({ nodes, graphs }) => {
      assert.deepEqual(nodes.filter(({ metadata }) => metadata?.visual).map(({ id }) => id), ["say"]);
      assert.equal(graphs?.middle?.nodes.length, 4);
    });
    await user.press("Control+d");
    await user.focused("say-2");
    await user.press("Delete");
    await user.expect(({ nodes }) => assert.deepEqual(nodes.map(({ id }) => id), ["input", "middle", "say"]));
  });

  it("draws a note clear of a card that would hide it, and does not write that", async () => {
    const user = await new Drawer(window(), "noted.bgl.json").open();
    const expectPositions = (...all: string[]) => eventually(async () => assert.deepEqual(await user.positions(), all.map((one) => `translate(${one})`)));
    await expectPositions("0px, 0px", "0px, -54px", "0px, 62px", "180px, 0px");
    assert.ok(await user.find(".note div").last().evaluate((text) => text.scrollHeight === text.clientHeight), "the note is cut short");
    await user.card("ask").press("Enter");
    await user.press("ArrowUp");
    await expectPositions("0px, -5px", "0px, -59px", "0px, 57px", "180px, 0px");
    await user.expect((_, text) => assert.equal(text, noted.replace('"x": 0, "y": 0', '"x": 0, "y": -5')));
  });

  it("keeps the graph in sight when Tidy is undone", async () => {
    const user = await new Drawer(window(), "faraway.bgl.json").open();
    await user.press("t");
    await user.expect((_, text) => assert.notEqual(text, faraway));
    await user.press("Control+z");
    await eventually(async () => assert.deepEqual(await user.positions(), ["translate(5000px, 5000px)"]));
    await user.card("ask").click();
    await user.expect((_, text) => assert.equal(text, faraway));
  });

  it("keeps an author's layout, and changes only the numbers of a node that is moved", async () => {
    const user = await new Drawer(window(), "laid.bgl.json").open();
    await eventually(async () => assert.deepEqual(await user.positions(), ["translate(0px, 0px)", "translate(250px, 0px)", "translate(250px, 240px)"]));
    // Away from the canvas's edge, near which the view pans for as long as the button is held.
    await user.drag(user.card("get").locator(".detail"), [0, 30]);
    await user.expect((_, text) => assert.equal(text.replace(/"y": [1-9]\d*, "collapsed"/, "moved"), laidOut.replace('"y": 0, "collapsed"', "moved")));
  });

  it("selects with Shift+drag and Ctrl+click while the text has the focus", async () => {
    const user = new Drawer(window(), "laid.bgl.json");
    const { keyboard, mouse } = user.vscode.page;
    const selected = user.find(".selected .name");
    await user.press("Escape");
    await user.vscode.editor.click();
    await keyboard.down("Shift");
    const [x, y] = await middleOf(user.card("ask"));
    await mouse.move(x - 30, y + 100);
    await mouse.down();
    await mouse.move(x, y, { steps: 6 });
    await mouse.up();
    await keyboard.up("Shift");
    await expectTexts(selected, ["ask"]);

    await user.vscode.editor.click();
    await user.card("say").locator(".name").click({ modifiers: ["Control"] });
    await expectTexts(selected, ["ask", "say"]);
    await user.card("get").locator(".name").click();
    await expectTexts(selected, ["get"]);
  });

  it("applies a quick fix, dims a port that cannot fit, and moves a wire's end", async () => {
    const user = new Drawer(window(), "laid.bgl.json");
    await user.vscode.graph.getByRole("button", { name: 'Change to "output"' }).click();
    await expectTexts(user.card("say").locator(".detail"), ["output"]);
    await user.vscode.graph.getByRole("button", { name: "Fit" }).click();
    await user.drag(user.find(".react-flow__edgeupdater-target"), user.card("get").locator(".name"), () => user.port("get", "in", "url").and(user.find(".dimmed > *")).waitFor());
    await user.choose("To which port", "body");
    await user.expectWires("ask.rows → get.body");
    await user.drag(user.port("ask", "out", "rows"), user.port("get", "in", "url"));
    await user.expectWires("ask.rows → get.body", "ask.rows → get.url");
    await user.expect(({ edges }) => assert.equal(edges.length, 2));
  });

  it("undoes from within the form, and edits no file that has a syntax error", async () => {
    const user = new Drawer(window(), "laid.bgl.json");
    const { graph, page } = user.vscode;
    await user.find('[data-id="wire:0"]').press("Enter");
    await graph.getByLabel(/^constant/).click();
    await user.expectWires("ask.rows → get.body, constant", "ask.rows → get.url");
    await user.press("Control+z");
    await user.expectWires("ask.rows → get.body", "ask.rows → get.url");
    await user.find(".canvas:focus").waitFor();

    await user.vscode.openFile("laid.bgl.json");
    await user.vscode.placeCursor("laid.bgl.json", '"edges"');
    await page.keyboard.type("!");
    await graph.getByText("Read-only: the file has a syntax error").waitFor();
    assert.ok(await graph.getByRole("button", { name: "Add node" }).isDisabled());
    await user.vscode.command("File: Revert File");
    await user.find(".banner").waitFor({ state: "detached" });
  });

  it("copies nodes into another board, and opens a script as a document", async () => {
    const vscode = window();
    await vscode.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await vscode.graph.locator(".canvas").press("Control+a");
    await vscode.page.keyboard.press("Control+c");
    await eventually(async () => assert.match(await vscode.page.evaluate(() => navigator.clipboard.readText()), /"fetch"/));
    const user = await new Drawer(vscode, "blank.bgl.json").open();
    await user.press("Control+v");
    await user.expectWires("ask.rows → get.body", "ask.rows → get.url");
    await user.focused("ask");

    await user.press("a");
    await user.choose("Add a node", "runJavascript");
    await user.focused("runJavascript");
    await vscode.graph.getByRole("button", { name: "Open code as a document" }).click();
    await vscode.page.locator('.monaco-editor[data-uri$=".js"] .view-line', { hasText: "inputs" }).first().waitFor();
    await expectTexts(vscode.page.locator(".tab.active .label-name"), ["runJavascript.code.js", "Graph of blank.bgl.json"]);
    await vscode.command("File: Save All");
    await vscode.command("View: Close All Editors");
  });
}
