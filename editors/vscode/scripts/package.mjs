// Builds a .vsix for one platform. Everything is put together in a temporary folder, so several builds can run at once.
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import fs from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import lock from "../package-lock.json" with { type: "json" };
import manifest from "../package.json" with { type: "json" };

const root = path.dirname(import.meta.dirname);
const targets = ["linux", "darwin", "win32"].flatMap((system) => [`${system}-x64`, `${system}-arm64`]);
// React Flow asks for a stand-in that older Reacts need, and which comes without its license.
const alias = { "react-compiler-runtime": "react/compiler-runtime" };
const { values: flags } = parseArgs({
  options: {
    binary: { type: "string" },
    notices: { type: "string" },
    target: { type: "string", default: `${process.platform}-${process.arch}` },
    version: { type: "string", default: manifest.version },
    out: { type: "string" },
  },
});
if (!flags.binary || !targets.includes(flags.target)) {
  console.error(`usage: npm run package -- --binary BGLLS [--notices ITS_LICENSES] [--target ${targets.join("|")}] [--version X.Y.Z] [--out FILE.vsix]`);
  process.exit(2);
}

// npm starts scripts in the package's folder, but paths are meant from where it was called.
const callerFolder = process.env.INIT_CWD ?? ".";
const version = flags.version.replace(/^v/, "");
const packagePath = path.resolve(callerFolder, flags.out ?? `bgl-${version}-${flags.target}.vsix`);
const stage = await fs.mkdtemp(path.join(os.tmpdir(), "bgl-vsix-"));
try {
  const server = path.join(stage, "bin", flags.target.startsWith("win32") ? "bglls.exe" : "bglls");
  await fs.cp(path.resolve(callerFolder, flags.binary), server, { dereference: true });
  await fs.chmod(server, 0o755);
  for (const name of ["README.md", "language-configuration.json", "syntaxes", "media"]) {
    await fs.cp(path.join(root, name), path.join(stage, name), { recursive: true });
  }
  const serverNotices = flags.notices ? await fs.readFile(path.resolve(callerFolder, flags.notices), "utf8") : "";
  await fs.writeFile(path.join(stage, "ThirdPartyNotices.txt"), (await licenses()) + serverNotices);
  await bundle();
  const shipped = { ...manifest, version, files: await fs.readdir(stage), scripts: undefined, devDependencies: undefined };
  await fs.writeFile(path.join(stage, "package.json"), JSON.stringify(shipped, null, 2));
  await createVSIX({ cwd: stage, packagePath, target: flags.target, dependencies: false, allowMissingRepository: true, skipLicense: true });
} finally {
  await fs.rm(stage, { recursive: true });
}

/** Bundles the extension and its two webviews. */
async function bundle() {
  const common = { absWorkingDir: root, outdir: path.join(stage, "dist"), bundle: true, minify: true };
  await Promise.all([
    build({ ...common, entryPoints: ["src/extension.ts"], platform: "node", target: "node20", external: ["vscode"] }),
    build({
      ...common,
      entryPoints: ["run/main.ts", "run/main.css", "graph/main.tsx", "graph/main.css"].map((file) => ({ in: `src/webview/${file}`, out: path.dirname(file) })),
      target: "chrome122",
      alias,
    }),
  ]);
}

/** The licenses that ask to travel with the bundles. The lock file lists the packages, since some come with their own dependencies built in. */
async function licenses() {
  const folders = Object.entries(lock.packages).flatMap(([folder, entry]) => (folder === "" || "dev" in entry || folder.includes("@types/") ? [] : [folder]));
  let text = "";
  for (const folder of folders) {
    const name = folder.replace(/.*node_modules\//, "");
    if (name in alias) continue;
    const files = (await fs.readdir(path.join(root, folder))).filter((file) => /^(licen[cs]e|thirdpartynotices)/i.test(file));
    if (files.length === 0) throw new Error(`${name} has no license file to put in the notices`);
    for (const file of files) text += `${name}\n\n${await fs.readFile(path.join(root, folder, file), "utf8")}\n\n`;
  }
  return text;
}
