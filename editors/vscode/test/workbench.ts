import assert from "node:assert/strict";
import fs from "node:fs/promises";
import path from "node:path";
import type { FrameLocator, Locator, Page } from "playwright-core";
import { eventually, patience } from "./wait";

/** For a step that is tried again if it does not take: VS Code drops keys and clicks while it redraws or loads. */
export const briefly = { timeout: 5_000 };

/** One VS Code window, driven as a user would. */
export class Workbench {
  private lastRun = "";

  constructor(
    readonly page: Page,
    readonly folder: string,
  ) {}

  get editor(): Locator {
    return this.page.locator(".editor-instance .monaco-editor[data-uri]").first();
  }

  get runPanel(): FrameLocator {
    return this.webview('[src*="purpose=webviewView"]');
  }

  get graph(): FrameLocator {
    return this.webview(':not([src*="purpose=webviewView"])');
  }

  async openFile(name: string): Promise<void> {
    const explorer = this.page.locator(".explorer-folders-view");
    const row = explorer.getByRole("treeitem", { name, exact: true });
    await eventually(async () => {
      // The list holds only the rows that are in view.
      for (const key of ["Home", "End"]) if ((await row.count()) === 0) await explorer.getByRole("tree").press(key, briefly);
      await row.dblclick(briefly);
      await this.page.locator(`.editor-instance .monaco-editor[data-uri$="/${encodeURIComponent(name)}"] .view-line`).first().waitFor(briefly);
    });
  }

  /** Runs a command of the palette, by its whole title. */
  async command(title: string): Promise<void> {
    await eventually(async () => {
      await this.quickInput(`>${title}`);
      await this.quickPickRow(title).click(briefly);
    });
  }

  quickPickRow(label: string): Locator {
    return this.page.locator(".quick-input-list .monaco-list-row").filter({ has: this.page.getByText(label, { exact: true }) }).first();
  }

  /** Asks for completions at the cursor until this one is offered. */
  suggestion(label: string): Promise<Locator> {
    const row = this.page.locator(".suggest-widget.visible .monaco-list-row", { hasText: label }).first();
    return eventually(async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("Control+Space");
      await row.waitFor(briefly);
      return row;
    });
  }

  lens(title: string | RegExp): Locator {
    return this.editor.locator(".codelens-decoration a", { hasText: title });
  }

  /** Opens a board and clicks a lens, then waits until the run panel shows the new run. */
  async run(name: string, lens: string | RegExp = "Run"): Promise<void> {
    await this.openFile(name);
    // A lens that is redrawn under the pointer loses the click.
    await eventually(() => this.startingRun(() => this.lens(lens).first().click(), patience / 3));
  }

  async startingRun(start: () => Promise<void>, timeout = patience): Promise<void> {
    await start();
    // The menu lists the newest run first.
    const newest = this.runPanel.locator(`.toolbar option:first-child:checked:not([value="${this.lastRun}"])`);
    this.lastRun = (await newest.getAttribute("value", { timeout })) ?? "";
  }

  /** Types into the run panel's field with this label, and sends the form. */
  async answer(label: string, text: string): Promise<void> {
    const field = this.runPanel.getByRole("textbox", { name: label, exact: true });
    await field.fill(text);
    await field.press("Control+Enter");
  }

  /** Puts the cursor just after the first `before` in the saved file. */
  async placeCursor(name: string, before: string): Promise<void> {
    const { line, column } = await this.positionAfter(name, before);
    await eventually(async () => {
      await this.quickInput(`:${line}:${column}`);
      await this.page.locator(".quick-input-list .monaco-list-row", { hasText: `line ${line}` }).click(briefly);
      await this.cursorAt(line, column).waitFor(briefly);
    });
  }

  async expectCursor(name: string, before: string): Promise<void> {
    const { line, column } = await this.positionAfter(name, before);
    await this.cursorAt(line, column).waitFor();
  }

  /** Saves the active editor until the file passes the check, since the edit that is awaited may still be on its way. */
  async expectSaved(name: string, check: (text: string) => void): Promise<void> {
    await eventually(async () => {
      await this.page.keyboard.press("Control+s");
      check(await this.read(name));
    });
  }

  read(name: string): Promise<string> {
    return fs.readFile(path.join(this.folder, name), "utf8");
  }

  write(name: string, text: string): Promise<void> {
    return fs.writeFile(path.join(this.folder, name), text);
  }

  async reload(): Promise<void> {
    await Promise.all([this.page.waitForEvent("load"), this.command("Developer: Reload Window")]);
    this.lastRun = "";
  }

  notification(text: string): Locator {
    return this.page.locator(".notification-toast", { hasText: text });
  }

  private webview(which: string): FrameLocator {
    return this.page.frameLocator(`iframe.webview.ready${which}`).frameLocator("#active-frame");
  }

  private async quickInput(text: string): Promise<void> {
    const box = this.page.locator(".quick-input-widget input.input");
    if (!(await box.isVisible())) await this.page.locator(".command-center-center").click(briefly);
    await box.fill(text, briefly);
  }

  private cursorAt(line: number, column: number): Locator {
    return this.page.locator('[id="status.editor.selection"]').getByText(`Ln ${line}, Col ${column}`, { exact: true });
  }

  private async positionAfter(name: string, before: string): Promise<{ line: number; column: number }> {
    const text = await this.read(name);
    assert.ok(text.includes(before), `${name} has no ${before}`);
    const lines = text.slice(0, text.indexOf(before) + before.length).split("\n");
    return { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
  }
}
