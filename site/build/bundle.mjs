// Bundles the scripts and styles, and lists in bundle.json which files each entry needs.
// Usage: node bundle.mjs OUT
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";

const [outdir] = process.argv.slice(2);
const lockFile = JSON.parse(readFileSync("node_modules/pyodide/pyodide-lock.json"));
const shared = {
  outdir,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  charset: "utf8",
  metafile: true,
  splitting: true,
  entryNames: "[name]-[hash]",
};
const views = readdirSync("site/panels").filter((name) => name.endsWith(".ts"));

const page = await build({
  ...shared,
  entryPoints: ["site/runtime/main.ts", ...views.map((name) => `site/panels/${name}`)],
});
const withPyodide = {
  ...shared,
  define: { LOCK_FILE: JSON.stringify(JSON.stringify({ info: lockFile.info, packages: {} })) },
  loader: { ".woff2": "file" },
  external: ["node:*", "ws"], // Pyodide imports these only under Node
  logOverride: { "direct-eval": "silent" },
};
const others = await build({
  ...withPyodide,
  entryPoints: ["site/worker/worker.ts", "site/worker/gate.ts", "site/styles/lab.css"],
});
// The sandbox has no origin to import from, so it is one file.
const sandbox = await build({
  ...withPyodide,
  splitting: false,
  entryPoints: ["site/worker/sandbox.ts"],
});
// The site builder puts these two into other files.
await build({
  ...shared,
  format: "iife",
  splitting: false,
  entryNames: "[name]",
  entryPoints: { early: "site/runtime/early.ts", sw: "site/offline/service-worker.ts" },
});
const builds = [page, others, sandbox].map(({ metafile }) => metafile);
const outputs = Object.assign({}, ...builds.map((built) => built.outputs));
const packageOf = (input) => input.match(/node_modules\/((?:@[^/]+\/)?[^/]+)/)?.[1] ?? [];

/** The file made from `entry`, then all that it imports at once. */
function filesOf(entry) {
  const files = new Set([Object.keys(outputs).find((file) => outputs[file].entryPoint === entry)]);
  for (const file of files) {
    for (const { path, kind, external } of outputs[file].imports) {
      if (kind === "import-statement" && !external) files.add(path);
    }
  }
  return [...files].map((file) => `assets/${basename(file)}`);
}

const bundle = {
  main: filesOf("site/runtime/main.ts"),
  ...Object.fromEntries(
    ["worker", "gate", "sandbox"].map((name) => [name, filesOf(`site/worker/${name}.ts`)[0]]),
  ),
  packages: [...new Set(builds.flatMap(({ inputs }) => Object.keys(inputs).flatMap(packageOf)))],
  styles: filesOf("site/styles/lab.css")[0],
  views: Object.fromEntries(
    views.map((name) => [basename(name, ".ts"), filesOf(`site/panels/${name}`)]),
  ),
};
writeFileSync(`${outdir}/bundle.json`, JSON.stringify(bundle));
