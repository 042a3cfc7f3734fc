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
const others = await build({
  ...shared,
  entryPoints: ["site/runtime/worker.ts", "site/styles/lab.css"],
  define: { LOCK_FILE: JSON.stringify(JSON.stringify({ info: lockFile.info, packages: {} })) },
  loader: { ".woff2": "file" },
  external: ["node:*", "ws"], // Pyodide imports these only under Node
  logOverride: { "direct-eval": "silent" },
});
const outputs = { ...page.metafile.outputs, ...others.metafile.outputs };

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
  worker: filesOf("site/runtime/worker.ts")[0],
  styles: filesOf("site/styles/lab.css")[0],
  views: Object.fromEntries(
    views.map((name) => [basename(name, ".ts"), filesOf(`site/panels/${name}`)]),
  ),
};
writeFileSync(`${outdir}/bundle.json`, JSON.stringify(bundle));
