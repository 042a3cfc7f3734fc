// An image of Python's memory just after it has imported NumPy and the lab's core.
// `site/worker/image.ts` restores it, and must lay out the compiled modules exactly as this does.
import nodeCrypto from "node:crypto";
import { dirname } from "node:path";
import createModule from "pyodide/pyodide.asm.mjs";
import { startPython } from "./python.mjs";

const LIBRARY = "/lib/python3.14/lib-dynload";
const EMPTY_ZIP = Uint8Array.of(0x50, 0x4b, 5, 6, ...new Array(18).fill(0));
const TRAMPOLINE_SLOTS = 1; // Pyodide adds this function only where the engine has wasm-gc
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

/** The table slot of each function that `code` exports, if it is `first` or later. */
function slotsOf({ GOT }, code, first) {
  return WebAssembly.Module.exports(code).map(({ name, kind }) =>
    kind === "function" && GOT[name]?.value >= first ? GOT[name].value : 0,
  );
}

/** `interpreter` is its bytes. `bytecode` and `natives` are lists of [name, bytes]. */
export async function makeImage(interpreter, bytecode, natives) {
  stopTimeAndChance();
  let module, before, start;
  const slots = {};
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
        const { HEAP32: memory, wasmTable: table } = module;
        // With no trampoline here, the image leaves the reader's as it is.
        const offset = memory[module.__PyEM_EMSCRIPTEN_TRAMPOLINE_OFFSET / 4];
        const trampoline = (module.__PyRuntime + offset) / 4;
        if (!memory[trampoline]) table.grow(TRAMPOLINE_SLOTS);
        memory[trampoline] = 0;
        start = table.length;
        slots.interpreter = slotsOf(module, new WebAssembly.Module(interpreter), 1);
        for (const [name, bytes] of natives) {
          const [code, first] = [new WebAssembly.Module(bytes), table.length];
          const linked = module.loadWebAssemblyModule(code, {}, name, {});
          module.preloadedWasm[`${LIBRARY}/${name}`] = linked;
          slots[name] = slotsOf(module, code, first);
        }
        before = module.HEAP32.slice();
      },
    },
  );
  const end = module.wasmTable.length;
  pyodide.runPython("import graph_lab.browser; graph_lab.browser.import_core()");
  if (module.wasmTable.length !== end || module.HEAP32.length !== before.length)
    throw new Error("The imports changed what an image cannot restore.");

  // With no event loop, Python holds fewer JavaScript objects than Pyodide expects.
  const held = [...module.API.getExpectedKeys().slice(0, 3), {}];
  module.API.getExpectedKeys = () => held;
  const snapshot = pyodide.makeMemorySnapshot();
  const headerLength = new Uint32Array(snapshot.buffer)[1];
  return {
    pages: changedPages(new Int32Array(snapshot.buffer, headerLength), before),
    layout: { header: [...snapshot.subarray(0, headerLength)], slots, natives: [start, end] },
  };
}
