// An image of Python's memory just after it has imported NumPy and the lab's core.
// `site/worker/image.ts` restores it, and must lay out the compiled modules exactly as this does.
import nodeCrypto from "node:crypto";
import { dirname } from "node:path";
import createModule from "pyodide/pyodide.asm.mjs";
import { startPython } from "./python.mjs";

const LIBRARY = "/lib/python3.14/lib-dynload";
const EMPTY_ZIP = Uint8Array.of(0x50, 0x4b, 5, 6, ...new Array(18).fill(0));
const SPARE_SLOTS = 8; // engines differ in how many functions Pyodide adds to the table
const PAGE = 1 << 14; // words

/** The same sources must give the same bytes, or each deployment would be a new download. */
function stopTimeAndChance() {
  process.env.TZ = "UTC";
  Date.now = performance.now = () => 0;
  nodeCrypto.randomFillSync = crypto.getRandomValues = (array) => array.fill(1);
}

/** What differs from `before`, as exclusive ors: the interpreter's own data then costs nothing. */
function changedPages(memory, before) {
  const pages = [];
  for (let start = 0; start < memory.length; start += PAGE) {
    const page = memory.slice(start, start + PAGE).map((word, at) => word ^ before[start + at]);
    if (page.some(Boolean)) pages.push([String(start), new Uint8Array(page.buffer)]);
  }
  return pages;
}

/** `bytecode` and `natives` are lists of [name, bytes]. */
export async function makeImage(bytecode, natives) {
  stopTimeAndChance();
  let module, before, tableLength;
  const pyodide = await startPython(
    {},
    {
      _makeSnapshot: true,
      _sysExecutable: "python",
      env: { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1", LANG: "C.UTF-8" },
      createPyodideModule(settings) {
        module = settings;
        module.onRuntimeInitialized = () => module.FS.writeFile("/lib/python314.zip", EMPTY_ZIP);
        return createModule(module);
      },
      async fsInit(fs) {
        // Importing a compiled module would copy its file into memory, so those files are empty.
        for (const [name, bytes] of [...bytecode, ...natives.map(([name]) => [name, ""])]) {
          fs.mkdirTree(dirname(`${LIBRARY}/${name}`));
          fs.writeFile(`${LIBRARY}/${name}`, bytes);
        }
        await null; // Pyodide's own preparations come first
        tableLength = module.wasmTable.grow(SPARE_SLOTS) + SPARE_SLOTS;
        for (const [name, bytes] of natives) {
          const linked = module.loadWebAssemblyModule(new Uint8Array(bytes), {}, name, {});
          module.preloadedWasm[`${LIBRARY}/${name}`] = linked;
        }
        before = module.HEAP32.slice();
      },
    },
  );
  const linkedLength = module.wasmTable.length;
  pyodide.runPython("import graph_lab.browser; graph_lab.browser.import_core()");
  if (module.wasmTable.length !== linkedLength || module.HEAP32.length !== before.length)
    throw new Error("The imports changed what an image cannot restore.");

  const offset = module.HEAP32[module.__PyEM_EMSCRIPTEN_TRAMPOLINE_OFFSET / 4];
  const trampoline = (module.__PyRuntime + offset) / 4;
  module.HEAP32[trampoline] = 0; // this engine's way to call C functions may not be the reader's
  // With no event loop, Python holds fewer JavaScript objects than Pyodide expects.
  const held = [...module.API.getExpectedKeys().slice(0, 3), {}];
  module.API.getExpectedKeys = () => held;
  const snapshot = pyodide.makeMemorySnapshot();
  const start = new Uint32Array(snapshot.buffer)[1];
  return {
    pages: changedPages(new Int32Array(snapshot.buffer, start), before),
    layout: { header: [...snapshot.subarray(0, start)], tableLength, trampoline },
  };
}
