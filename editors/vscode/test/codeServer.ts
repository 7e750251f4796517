// Real VS Code, as code-server in a headless Chromium, with the extension installed from its .vsix.
import { execFile, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { chromium, type Browser, type BrowserContext } from "playwright-core";
import { patience } from "./wait";
import { Workbench } from "./workbench";

const userSettings = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "files.autoSave": "off",
  "files.hotExit": "off",
  "git.enabled": false,
  "json.schemaDownload.enable": false,
  "npm.fetchOnlinePackageInfo": false,
  "security.workspace.trust.startupPrompt": "always",
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "workbench.enableExperiments": false,
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

const chromiumFlags = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-sync",
  "--disable-component-update",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

export function required(variable: string): string {
  const value = process.env[variable];
  if (!value) throw new Error(`${variable} is not set: run these tests with editors/test`);
  return value;
}

export class CodeServer {
  /** Requests of the browser that were meant for another machine. */
  readonly outsideRequests: string[] = [];
  /** The temporary folder that holds the editor's data and the workspaces. */
  home = "";

  private address = "";
  private process?: ChildProcess;
  private browser?: Browser;
  private context?: BrowserContext;

  async start(settings: object = {}, environment: Record<string, string> = {}): Promise<void> {
    this.home = await fs.mkdtemp(path.join(os.tmpdir(), "bgl-vscode-"));
    await writeFiles(this.home, { "data/User/settings.json": JSON.stringify({ ...userSettings, ...settings }) });
    await this.startServer(environment);
    this.browser = await chromium.launch({ executablePath: required("CHROMIUM"), args: chromiumFlags, timeout: patience });
    this.context = await this.browser.newContext({ viewport: { width: 1400, height: 900 } });
    this.context.setDefaultTimeout(patience);
    this.context.on("request", (request) => {
      const { protocol, hostname } = new URL(request.url());
      // A webview's own files have a remote-looking address, which VS Code's service worker answers.
      const local = !protocol.startsWith("http") || hostname === "127.0.0.1" || hostname.endsWith(".vscode-resource.vscode-cdn.net");
      if (!local) this.outsideRequests.push(request.url());
    });
  }

  /** Makes a workspace of these files and opens it in a new window. */
  async open(name: string, files: Record<string, string>, trust: "trusted" | "untrusted" = "trusted"): Promise<Workbench> {
    if (!this.context) throw new Error("code-server has not started");
    const folder = path.join(this.home, name);
    await writeFiles(folder, files);
    const page = await this.context.newPage();
    await page.goto(`${this.address}?folder=${encodeURIComponent(folder)}`);
    await page.locator(".monaco-dialog-box .monaco-button", { hasText: trust === "trusted" ? "Yes, I trust" : "No, I don" }).click();
    return new Workbench(page, folder);
  }

  /** What every window has written to the BGL output channel. */
  async extensionLog(): Promise<string> {
    const logs = path.join(this.home, "data/logs");
    const files = (await fs.readdir(logs, { recursive: true })).filter((name) => name.endsWith("BGL.log"));
    return (await Promise.all(files.map((name) => fs.readFile(path.join(logs, name), "utf8")))).join("");
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    if (this.process?.pid && this.process.exitCode === null) {
      const exited = once(this.process, "exit");
      process.kill(-this.process.pid, "SIGKILL");
      await exited;
    }
    if (this.home) await fs.rm(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  private async startServer(environment: Record<string, string>): Promise<void> {
    const prefix = required("CODE_SERVER");
    const node = path.join(prefix, "bin/node");
    const inHome = (name: string) => path.join(this.home, name);
    const command = [path.join(prefix, "share/code-server/out/node/entry.js"), "--user-data-dir", inHome("data"), "--extensions-dir", inHome("extensions")];
    const env = { ...process.env, ...environment, EXTENSIONS_GALLERY: "{}", XDG_CONFIG_HOME: inHome("config"), XDG_DATA_HOME: inHome("share"), XDG_CACHE_HOME: inHome("cache") };
    await promisify(execFile)(node, [...command, "--install-extension", required("VSIX")], { env });

    const flags = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry", "--disable-update-check", "--disable-proxy"];
    const server = spawn(node, [...command, ...flags], { env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
    this.process = server;
    // Its own process group does not get the terminal's Ctrl-C.
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => void this.stop().finally(() => process.exit(130)));
    this.address = await new Promise((resolve, reject) => {
      let output = "";
      const read = (chunk: Buffer) => {
        output += chunk.toString();
        const address = /listening on (http:\S+)\s/.exec(output)?.[1];
        if (address) resolve(address);
      };
      server.stdout.on("data", read);
      server.stderr.on("data", read);
      server.on("exit", () => reject(new Error(`code-server ended:\n${output}`)));
    });
  }
}

async function writeFiles(folder: string, files: Record<string, string>): Promise<void> {
  for (const [name, text] of Object.entries(files)) {
    const file = path.join(folder, name);
    await fs.mkdir(path.dirname(file), { recursive: true });
    await fs.writeFile(file, text);
  }
}
