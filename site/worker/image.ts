// Puts back the image of Python's memory that `site/build/image.mjs` made, in place of starting it.
// This rests on Pyodide's internals, so a new Pyodide may need changes in both files.

import { LIBRARY, type Pack } from "./packs";

/** The parts of Emscripten's module that are used here. */
export interface Runtime {
  HEAP32: Int32Array;
  wasmTable: WebAssembly.Table;
  preloadedWasm: Record<string, unknown>;
  loadWebAssemblyModule(
    code: WebAssembly.Module,
    flags: object,
    name: string,
    scope: object,
  ): unknown;
  API: { getExpectedKeys(): unknown[]; restoreSnapshot(header: Uint8Array): unknown };
}

export interface Image extends Pack {
  header: number[];
  tableLength: number;
  trampoline: number;
}

/** Before the runtime begins, while addresses do not yet depend on the browser. */
export function layOut(runtime: Runtime, image: Image, natives: [string, WebAssembly.Module][]) {
  runtime.wasmTable.grow(image.tableLength - runtime.wasmTable.length);
  for (const [name, code] of natives)
    runtime.preloadedWasm[`${LIBRARY}/${name}`] = runtime.loadWebAssemblyModule(code, {}, name, {});

  const { API, HEAP32: memory } = runtime;
  const ownTrampoline = memory[image.trampoline];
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
    memory[image.trampoline] = ownTrampoline;
    return restoreSnapshot(Uint8Array.from(image.header));
  };
}
