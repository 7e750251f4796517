// One code-server serves all the tests, and most share one window, since starting either takes longer than any test.
import assert from "node:assert/strict";
import fs from "node:fs/promises";
import path from "node:path";
import { after, afterEach, before, describe, it } from "node:test";
import * as boards from "./boards";
import { CodeServer, required } from "./codeServer";
import { debuggingFiles, debuggingTests } from "./debugging";
import { drawingFiles, drawingTests } from "./drawing";
import { editingFiles, editingTests } from "./editing";
import { graphFiles, graphTests } from "./graph";
import { lastingFiles, lastingTests, Model } from "./lasting";
import { runningFiles, runningTests } from "./running";
import "./runMemory";
import { talkingFiles, talkingTests } from "./talking";
import { stringFiles, stringTests } from "./strings";
import { testingFiles, testingTests } from "./testing";
import { valueFiles, valueTests } from "./values";
import { eventually, expectTexts } from "./wait";
import { briefly, type Workbench } from "./workbench";

const secretValue = "correct-horse-battery";
const maskedOutput = `*** has ${secretValue.length} characters`;

describe("VS Code", () => {
  const codeServer = new CodeServer();
  const model = new Model();
  let vscode: Workbench;

  before(async () => {
    await codeServer.start({ "bgl.trace.server": "verbose" }, { BGL_TEST_TOKEN: "from-env", OPENAI_BASE_URL: await model.start() });
    const secretFiles = {
      "secret.bgl.json": boards.secret("API_KEY"),
      "spare.bgl.json": boards.secret("SPARE_KEY"),
      "environment.bgl.json": boards.secret("BGL_TEST_TOKEN"),
    };
    vscode = await codeServer.open("boards à la carte", { ...editingFiles, ...stringFiles, ...runningFiles, ...talkingFiles, ...lastingFiles, ...graphFiles, ...drawingFiles, ...debuggingFiles, ...valueFiles, ...testingFiles, ...secretFiles });
  });
  after(() => codeServer.stop());
  after(() => model.stop());
  afterEach(async (test) => {
    if ("passed" in test && test.passed) return;
    const file = path.join(import.meta.dirname, test.name.replace(/\W+/g, "-"));
    await vscode.page.screenshot({ path: `${file}.png` });
    await fs.writeFile(`${file}.log`, await codeServer.extensionLog());
    console.error(`The window and the log at the failure: ${file}.{png,log}`);
    // An open dialog or an unsaved file would fail the next tests too.
    await vscode.page.keyboard.press("Escape");
    await vscode.command("File: Save All");
  });

  describe("editing", () => editingTests(() => vscode));
  describe("strings", () => stringTests(() => vscode));
  describe("the run panel", () => runningTests(() => vscode));
  describe("talking", () => talkingTests(() => vscode));
  describe("lasting runs", () => lastingTests(() => vscode, model));
  describe("the graph", () => graphTests(() => vscode));
  describe("drawing", () => drawingTests(() => vscode));
  describe("values of visits", () => valueTests(() => vscode));
  describe("the debugger", () => debuggingTests(() => vscode));

  describe("secrets", () => {
    it("asks for one once, and masks it", async () => {
      const { runPanel } = vscode;
      await vscode.run("secret.bgl.json");
      await runPanel.getByLabel("Value of API_KEY").fill(secretValue);
      await runPanel.getByRole("button", { name: "Store and grant" }).click();
      await expectTexts(runPanel.locator(".log .text, .output .bubble"), ["***", maskedOutput]);
      await vscode.run("secret.bgl.json");
      await expectTexts(runPanel.locator(".output .bubble"), [maskedOutput]);
    });

    it("keeps its value out of the trace", async () => {
      const trace = await eventually(async () => {
        const text = await codeServer.extensionLog();
        assert.ok(text.includes(maskedOutput), "the run is not in the trace");
        return text;
      });
      assert.ok(!trace.includes(secretValue));
    });

    it("grants one from the environment, until it is forgotten", async () => {
      const { runPanel, page } = vscode;
      await vscode.run("environment.bgl.json");
      await runPanel.getByRole("button", { name: "Grant from the environment" }).click();
      await expectTexts(runPanel.locator(".output .bubble"), ["*** has 8 characters"]);
      await vscode.command("BGL: Forget Secrets");
      await vscode.quickPickRow("API_KEY").getByRole("checkbox").uncheck();
      await page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
      await vscode.notification("BGL_TEST_TOKEN.").waitFor();
      await vscode.command("Notifications: Clear All Notifications");
      await vscode.run("environment.bgl.json");
      await runPanel.getByRole("button", { name: "Refuse" }).click();
      await expectTexts(runPanel.locator(".status"), ["failed"]);
    });

    it("asks for each name by itself", async () => {
      const { runPanel } = vscode;
      await vscode.run("spare.bgl.json");
      await runPanel.getByLabel("Value of SPARE_KEY").fill("spare-value");
      await runPanel.getByRole("button", { name: "Store and grant" }).click();
      await expectTexts(runPanel.locator(".output .bubble"), ["*** has 11 characters"]);
    });
  });

  it("lists only the latest run and the ten that ended before it", async () => {
    assert.equal(await vscode.runPanel.locator(".toolbar option").count(), 11);
  });

  describe("board tests", () => testingTests(() => vscode));

  it("logged no error and no crash in all of that", async () => {
    assert.deepEqual((await codeServer.extensionLog()).split("\n").filter((line) => /^\S+ \S+ \[error\]/.test(line)), []);
  });

  describe("a second workspace, which names a server of its own", () => {
    let pidFile: string;
    const serverPid = async () => Number(await fs.readFile(pidFile, "utf8"));

    before(async () => {
      const server = path.join(codeServer.home, "own-server");
      pidFile = `${server}.pid`;
      await fs.writeFile(server, `#!/bin/sh\necho $$ > "$0.tmp" && mv "$0.tmp" "$0.pid"\nexec "${required("BGLLS")}" "$@"\n`, { mode: 0o755 });
      const files = {
        ".vscode/settings.json": JSON.stringify({ "bgl.server.path": server, "bgl.trace.server": { verbosity: "verbose", format: "json" } }),
        "typo.bgl.json": boards.greeting("strat"),
        "secret.bgl.json": boards.secret("API_KEY"),
        "spare.bgl.json": boards.secret("SPARE_KEY"),
      };
      const first = vscode;
      vscode = await codeServer.open("second", files, "untrusted");
      await first.page.close();
    });

    it("is checked by the bundled server while untrusted, and does not run", async () => {
      await vscode.openFile("typo.bgl.json");
      await vscode.editor.locator(".squiggly-warning").waitFor({ state: "attached" });
      await eventually(async () => {
        await vscode.lens("Run").click();
        await vscode.notification("Boards run only in a trusted workspace.").waitFor(briefly);
      });
      assert.equal(await vscode.page.locator("iframe.webview").count(), 0);
      await assert.rejects(serverPid, { code: "ENOENT" });
    });

    it("gets its own server once trusted, and must grant a stored secret for itself", async () => {
      const { page, runPanel } = vscode;
      await vscode.notification("trusted workspace").getByRole("button", { name: "Manage Workspace Trust" }).click();
      await page.locator(".workspace-trust-editor .monaco-button", { hasText: /^Trust(?! Parent)/ }).first().click();
      await eventually(serverPid);
      await page.locator(".monaco-modal-editor-block").getByRole("button", { name: /^Close/ }).first().click();
      await vscode.run("secret.bgl.json");
      await runPanel.getByRole("button", { name: "Grant the stored value" }).click();
      await expectTexts(runPanel.locator(".output .bubble"), [maskedOutput]);
    });

    it("asks anew for a stored secret that was forgotten while its question was open", async () => {
      const { page, runPanel } = vscode;
      const useStored = runPanel.getByRole("button", { name: "Grant the stored value" });
      await vscode.run("spare.bgl.json");
      await useStored.waitFor();
      await vscode.command("BGL: Forget Secrets");
      await vscode.quickPickRow("API_KEY").getByRole("checkbox").uncheck();
      await page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
      await vscode.notification("Forgot SPARE_KEY.").waitFor();
      await vscode.command("Notifications: Clear All Notifications");
      await useStored.click();
      await useStored.waitFor({ state: "detached" });
      await runPanel.getByRole("button", { name: "Refuse" }).click();
      await expectTexts(runPanel.locator(".status"), ["failed"]);
    });

    it("ends the run of a server that crashed, and starts the server again", async () => {
      const { runPanel } = vscode;
      await vscode.run("typo.bgl.json");
      await runPanel.getByLabel("Name").waitFor();
      const crashed = await serverPid();
      process.kill(crashed, "SIGKILL");
      await runPanel.getByText("The run ended with the server.").waitFor();
      await eventually(async () => assert.notEqual(await serverPid(), crashed));
      await vscode.startingRun(() => vscode.command("BGL: Run Again"));
      await vscode.answer("Name", "again");
      await expectTexts(runPanel.locator(".output .bubble"), ["Hello, again!"]);
    });

    it("says so when the named server is missing, and recovers when the setting is cleared", async () => {
      const setPath = (server: string) => fs.writeFile(path.join(vscode.folder, ".vscode/settings.json"), JSON.stringify({ "bgl.server.path": server }));
      await setPath(path.join(codeServer.home, "absent"));
      await vscode.notification("absent did not start.").waitFor();
      await vscode.command("Notifications: Clear All Notifications");
      await setPath("");
      await vscode.editor.locator(".squiggly-warning").waitFor({ state: "attached" });
      await vscode.run("secret.bgl.json");
      await expectTexts(vscode.runPanel.locator(".output .bubble"), [maskedOutput]);
    });
  });

  it("logged no secret, though the second workspace asked for a trace as JSON", async () => {
    const log = await eventually(async () => {
      const text = await codeServer.extensionLog();
      assert.match(text, /absent/, "the second workspace's log is not written yet");
      return text;
    });
    assert.ok(!log.includes(secretValue) && !log.includes("hunter-two"));
  });

  it("sent no request to another machine", () => {
    assert.deepEqual(codeServer.outsideRequests, []);
  });
});
