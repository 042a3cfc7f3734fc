// Packs Python for the browser: the interpreter, the modules that starting the panels imports,
// the lab itself, and the rest of the library, which the worker fetches only if it is imported.
// Usage: node pack.mjs LIBRARY PACKAGE OUT
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { startPython } from "./python.mjs";

const [library, lab, out] = process.argv.slice(2);
const compress = promisify(gzip);

/** The layout of `wire.py`, so that the worker needs only one decoder. */
function pack(files, later = {}) {
  const parts = [];
  const pointers = {};
  let offset = 0;
  for (const [name, bytes] of files) {
    pointers[name] = { $array: ["uint8", offset, bytes.length] };
    parts.push(bytes);
    offset += bytes.length;
  }
  const header = Buffer.from(JSON.stringify({ files: pointers, later }));
  return Buffer.concat([new Uint8Array(Uint32Array.of(header.length).buffer), header, ...parts]);
}

async function write(name, bytes) {
  mkdirSync(out, { recursive: true });
  // Compressed here, so that the download is small on a host that compresses nothing.
  writeFileSync(`${out}/${name}.bin`, await compress(bytes, { level: 9 }));
}

const wasm = readFileSync(fileURLToPath(import.meta.resolve("pyodide/pyodide.asm.wasm")));
const interpreter = write("interpreter", wasm);

const compiler = await startPython({ "/source/graph_lab": lab, "/build": import.meta.dirname });
const allLabFiles = compiler
  .runPython(
    `import runpy; runpy.run_path("/build/bytecode.py")["compile_lab"]("/source/graph_lab", "/lab")`,
  )
  .toJs()
  .map((name) => [name, compiler.FS.readFile(`/lab/${name}`)]);
const isRare = ([name]) => /^graph_lab\/(readers|live)\//.test(name);
const labFiles = allLabFiles.filter((file) => !isRare(file));

// A second interpreter does only what the worker does, to find which modules that takes.
const tracer = await startPython(
  { "/library": library },
  {
    fsInit: async (fs) =>
      fs.writeFile(
        "/lib/python3.14/lib-dynload/sitecustomize.pyc",
        readFileSync(`${library}/sitecustomize.pyc`),
      ),
  },
);
for (const [name, bytes] of labFiles) {
  tracer.FS.mkdirTree(dirname(`/lab/${name}`));
  tracer.FS.writeFile(`/lab/${name}`, bytes);
}
tracer.pyimport("sys").path.extend(["/library", "/lab"]);
const browser = tracer.pyimport("graph_lab.browser");
browser.import_core();
const moduleOf = (file) => file.split(".")[0].replace("/__init__", "").replaceAll("/", ".");
for (const name of [...labFiles.map(([file]) => moduleOf(file)), ...browser.IMPORTED_LATE]) {
  tracer.pyimport("importlib").import_module(name);
}
const imported = new Set(tracer.pyimport("sys").modules);

const everything = readdirSync(library, { recursive: true })
  .map((name) => name.replaceAll("\\", "/"))
  .filter((name) => statSync(`${library}/${name}`).isFile())
  .sort();
const used = everything.filter((name) => imported.has(moduleOf(name)));
const rest = everything.filter((name) => !used.includes(name));
const read = (names) => names.map((name) => [name, readFileSync(`${library}/${name}`)]);
const isNumpy = (name) => name.startsWith("numpy/");

const isNetworkx = (name) => name.startsWith("networkx/");
const later = {
  rest: [...read(rest.filter((name) => !isNetworkx(name))), ...allLabFiles.filter(isRare)],
  networkx: read(rest.filter(isNetworkx)),
};
const holds = Object.fromEntries(
  Object.entries(later).map(([name, files]) => [
    `${name}.bin`,
    files.map(([file]) => moduleOf(file)),
  ]),
);

await Promise.all([
  interpreter,
  write("library", pack(read(used.filter((name) => !isNumpy(name))), holds)),
  write("numpy", pack(read(used.filter(isNumpy)))),
  write("lab", pack(labFiles)),
  ...Object.entries(later).map(([name, files]) => write(name, pack(files))),
]);
