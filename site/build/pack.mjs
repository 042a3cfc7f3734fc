// Packs Python for the browser: the interpreter, the modules that starting the panels imports,
// the lab itself, and the rest of the library, which the worker fetches only if it is imported.
// Usage: node pack.mjs LIBRARY PACKAGE OUT
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { startPython } from "./python.mjs";

const [library, lab, out] = process.argv.slice(2);
const compress = promisify(gzip);

/** The layout of `wire.py`, so that the worker needs only one decoder. */
function pack(files, rest = []) {
  const parts = [];
  const pointers = {};
  let offset = 0;
  for (const [name, bytes] of files) {
    pointers[name] = { $array: ["uint8", offset, bytes.length] };
    parts.push(bytes);
    offset += bytes.length;
  }
  const header = Buffer.from(JSON.stringify({ files: pointers, rest }));
  return Buffer.concat([new Uint8Array(Uint32Array.of(header.length).buffer), header, ...parts]);
}

async function write(name, bytes) {
  mkdirSync(out, { recursive: true });
  // Compressed here, so that the download is small on a host that compresses nothing.
  writeFileSync(`${out}/${name}.bin`, await compress(bytes, { level: 9 }));
}

const wasm = readFileSync(fileURLToPath(import.meta.resolve("pyodide/pyodide.asm.wasm")));
const interpreter = write("interpreter", wasm);

const pyodide = await startPython({
  "/library": library,
  "/source/graph_lab": lab,
  "/build": import.meta.dirname,
});
const found = JSON.parse(
  pyodide.runPython(`
import json, os, sys

# Modules that the interpreter imported while it started come from its own zip file.
archive = next(entry for entry in sys.path if entry.endswith(".zip"))
sys.path += ["/library", "/lab"]
tools = {}
exec(open("/build/bytecode.py").read(), tools)
tools["compile_lab"]("/source/graph_lab", "/lab")
lab = sorted(f"{folder}/{name}"[5:] for folder, _, names in os.walk("/lab") for name in names)

import graph_lab.browser
for name in lab:
    __import__(name.removesuffix(".pyc").removesuffix("/__init__").replace("/", "."))
for name in graph_lab.browser.IMPORTED_LATE:
    __import__(name)

paths = [getattr(module, "__dict__", {}).get("__file__") or "" for module in list(sys.modules.values())]
used = [path.removeprefix(archive + "/").removeprefix("/library/") for path in paths]
json.dumps({"lab": lab, "used": [path + "c" if path.endswith(".py") else path for path in used]})
`),
);

const everything = readdirSync(library, { recursive: true })
  .map((name) => name.replaceAll("\\", "/"))
  .filter((name) => statSync(`${library}/${name}`).isFile())
  .sort();
const used = everything.filter((name) => found.used.includes(name));
const rest = everything.filter((name) => !used.includes(name));
const read = (names) => names.map((name) => [name, readFileSync(`${library}/${name}`)]);
const isNumpy = (name) => name.startsWith("numpy/");
const restModules = rest.map((name) =>
  name.split(".")[0].replace("/__init__", "").replaceAll("/", "."),
);

await Promise.all([
  interpreter,
  write("library", pack(read(used.filter((name) => !isNumpy(name))), restModules)),
  write("numpy", pack(read(used.filter(isNumpy)))),
  write("lab", pack(found.lab.map((name) => [name, pyodide.FS.readFile(`/lab/${name}`)]))),
  write("rest", pack(read(rest))),
]);
