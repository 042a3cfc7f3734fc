// Puts back the image of Python's memory that `site/build/image.mjs` made, in place of starting it.
// This rests on Pyodide's internals, so a new Pyodide may need changes in both files.
//
// The image is full of function pointers, which are slots in WebAssembly's table. Emscripten gives
// an exported function a new slot unless it finds the same object in the table. WebKit wraps each
// entry in an object of its own, so there about 970 functions would get a second slot, and all
// later ones would move. So the image names the slot of every export, and no engine chooses one.

import { LIBRARY, type Pack } from "./packs";

/** The parts of Emscripten's module that are used here. */
export interface Runtime {
  HEAP32: Int32Array;
  GOT: Record<string, WebAssembly.Global>;
  wasmTable: WebAssembly.Table;
  preloadedWasm: Record<string, unknown>;
  loadWebAssemblyModule(
    code: WebAssembly.Module,
    flags: object,
    name: string,
    scope: object,
  ): WebAssembly.Exports;
  API: { getExpectedKeys(): unknown[]; restoreSnapshot(header: Uint8Array): unknown };
}

export interface Image extends Pack {
  header: number[];
  /** For each module, the slot of each of its exports in turn, or 0 if it has none. */
  slots: Record<string, number[]>;
  /** Where NumPy's part of the table begins and ends. */
  natives: [number, number];
}

/** Emscripten leaves alone a symbol that has an address. Returns what fills those slots. */
function reserve({ GOT }: Runtime, code: WebAssembly.Module, slots: number[]) {
  const wanted = WebAssembly.Module.exports(code)
    .map(({ name }, at) => [name, slots[at]] as const)
    .filter(([, slot]) => slot);
  for (const [name, slot] of wanted) {
    GOT[name] ??= new WebAssembly.Global({ value: "i32", mutable: true });
    GOT[name].value = slot;
  }
  return (table: WebAssembly.Table, exports: WebAssembly.Exports) => {
    table.grow(Math.max(table.length, Math.max(...slots) + 1) - table.length);
    for (const [name, slot] of wanted) table.set(slot, exports[name]);
  };
}

/** Before Emscripten sees the interpreter's exports. */
export function linkInterpreter(
  runtime: Runtime,
  image: Image,
  { module, instance: { exports } }: WebAssembly.WebAssemblyInstantiatedSource,
): void {
  const table = exports.__indirect_function_table as WebAssembly.Table;
  reserve(runtime, module, image.slots.interpreter)(table, exports);
}

/** Before the runtime begins, while addresses do not yet depend on the browser. */
export function layOut(runtime: Runtime, image: Image, natives: [string, WebAssembly.Module][]) {
  const { API, wasmTable: table } = runtime;
  const [start, end] = image.natives;
  table.grow(start - table.length);
  for (const [name, code] of natives) {
    const fill = reserve(runtime, code, image.slots[name]);
    const exports = runtime.loadWebAssemblyModule(code, {}, name, {});
    fill(table, exports);
    runtime.preloadedWasm[`${LIBRARY}/${name}`] = exports;
  }
  if (table.length !== end) throw new Error("the function table is not the image's");

  const memory = runtime.HEAP32;
  const pages = Object.entries(image.files).map(([place, bytes]) => {
    const start = Number(place);
    const page = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
    for (let at = 0; at < page.length; at++) page[at] ^= memory[start + at];
    return [page, start] as const;
  });

  const { restoreSnapshot, getExpectedKeys } = API;
  API.getExpectedKeys = () => [...getExpectedKeys().slice(0, 3), {}];
  API.restoreSnapshot = () => {
    for (const [page, start] of pages.splice(0)) memory.set(page, start);
    return restoreSnapshot(Uint8Array.from(image.header));
  };
}
