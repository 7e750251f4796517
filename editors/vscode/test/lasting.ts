// Answers that grow, questions about wired values, and going on with a run.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { it } from "node:test";
import * as boards from "./boards";
import { expectTexts } from "./wait";
import type { Workbench } from "./workbench";

export const lastingFiles = { "streamed.bgl.json": boards.streamed };

/** Stands in for a model that speaks Chat Completions. A test writes each answer. */
export class Model {
  requests = 0;
  private readonly server = createServer(() => this.requests++);

  async start(): Promise<string> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/v1`;
  }

  stop(): void {
    this.server.close().closeAllConnections();
  }

  async nextAnswer(): Promise<ServerResponse> {
    const [, answer] = (await once(this.server, "request")) as [unknown, ServerResponse];
    return answer.writeHead(200, { "Content-Type": "text/event-stream" });
  }
}

function say(answer: ServerResponse, content: string, isLast = false): void {
  answer.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta: { content }, finish_reason: isLast ? "stop" : null }] })}\n\n`);
  if (isLast) answer.end("data: [DONE]\n\n");
}

export function lastingTests(window: () => Workbench, model: Model): void {
  const draft = () => window().runPanel.locator(".draft .bubble");

  it("grows an answer in place, and Stop ends it at once", async (test) => {
    const vscode = window();
    const { runPanel } = vscode;
    const asked = model.nextAnswer();
    await vscode.run("streamed.bgl.json");
    const answer = await asked;
    const watch = await runPanel.locator(".conversation").evaluateHandle((feed) => ({
      changedAt: new Promise<number>((resolve) => new MutationObserver(() => feed.querySelector(".draft") && resolve(Date.now())).observe(feed, { childList: true, subtree: true })),
    }));
    const sentAt = Date.now();
    say(answer, "Good, ");
    test.diagnostic(`the first piece showed after ${(await watch.evaluate(({ changedAt }) => changedAt)) - sentAt} ms`);
    say(answer, "**day**. ");
    await expectTexts(draft(), ["Good, day."]);
    await Promise.all([once(answer, "close"), runPanel.getByRole("button", { name: "Stop" }).click()]);
    await expectTexts(runPanel.locator(".status"), ["stopped"]);
    await expectTexts(draft(), ["Good, day."]);
  });

  it("goes on, shows what a question is about, and goes on again with the mended text and no new call", async () => {
    const vscode = window();
    const { runPanel, page } = vscode;
    const goOn = () => vscode.startingRun(() => runPanel.getByRole("button", { name: "Go on", exact: true }).click());
    const asked = model.nextAnswer();
    await goOn();
    say(await asked, "Refund 40.", true);
    await expectTexts(runPanel.locator("form .wired .bubble"), ["Refund 40."]);
    await vscode.answer("Verdict", "yes");
    await expectTexts(runPanel.locator(".status"), ["failed"]);

    const requests = model.requests;
    await vscode.placeCursor("streamed.bgl.json", "return verdic");
    await page.keyboard.type("t");
    await goOn();
    await expectTexts(runPanel.locator(".output .bubble"), ["yes"]);
    await runPanel.getByText("Reused 1 reply").waitFor();
    assert.equal(model.requests, requests);
    await vscode.editor.locator(".view-line").first().click();
    await vscode.command("View: Revert and Close Editor");
  });
}
