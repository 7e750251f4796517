// Compiles the editor tests and runs them. editors/test provides VSIX and CODE_SERVER; arguments go to Node's test runner.
import { build } from "esbuild";
import { spawnSync } from "node:child_process";
import path from "node:path";

const root = path.dirname(import.meta.dirname);
const outfile = path.join(root, "out", "editor.test.mjs");
await build({ absWorkingDir: root, entryPoints: ["test/editor.test.ts"], outfile, bundle: true, packages: "external", platform: "node", format: "esm", sourcemap: true });
const { status } = spawnSync(process.execPath, ["--enable-source-maps", "--test-reporter=spec", ...process.argv.slice(2), outfile], { stdio: "inherit" });
process.exit(status ?? 1);
