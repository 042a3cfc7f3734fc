// Starts Pyodide from the site's own packs.

import { loadPyodide, type PyodideAPI, type PyodideConfig } from "pyodide";
import type { Downloads } from "../runtime/protocol";
import { bytesOf, decode, gunzip } from "../runtime/wire";
import { download, type Progress } from "./download";
import { type Image, layOut, type Runtime } from "./image";
import { type FileSystem, install, type Pack } from "./packs";

const AFTER_THE_START = 1500; // milliseconds
const EMPTY_ZIP = Uint8Array.of(0x50, 0x4b, 5, 6, ...new Array(18).fill(0));

/** Set by the build: the interpreter's versions, and no packages. */
declare const LOCK_FILE: string;

/** Names the packs that are fetched only when needed, and the modules in each. */
type LabPack = Pack & { later: Record<string, string[]> };

/** An import cannot wait for a promise, so this request blocks the worker. */
function fetchNow(url: string): Uint8Array {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  request.send();
  if (request.status !== 200) throw new Error(`the server answered ${request.status}`);
  return new Uint8Array(request.response);
}

/** Pyodide fetches two files by fixed names. Hand it ours, which are already on their way. */
async function withStandIns<T>(
  compiled: Promise<WebAssembly.Module>,
  load: () => Promise<T>,
): Promise<T> {
  const real = [globalThis.fetch, WebAssembly.instantiateStreaming] as const;
  globalThis.fetch = async () => new Response(EMPTY_ZIP);
  WebAssembly.instantiateStreaming = async (_, imports) => {
    const module = await compiled;
    return { module, instance: await WebAssembly.instantiate(module, imports) };
  };
  try {
    return await load();
  } finally {
    [globalThis.fetch, WebAssembly.instantiateStreaming] = real;
  }
}

function fetchPacks(downloads: Downloads, names: string[], progress: Progress) {
  const files = ["interpreter", ...names].map((name) => `${name}.bin`);
  const [wasm, ...packs] = download(downloads, files, progress, AFTER_THE_START).map((body) =>
    body.then(gunzip),
  );
  const headers = { "Content-Type": "application/wasm" };
  return {
    compiled: WebAssembly.compileStreaming(wasm.then((body) => new Response(body, { headers }))),
    packs: packs.map(async (stream) => decode<Pack>(await bytesOf(await stream))),
  };
}

/** `prepare` is called when the interpreter exists, but has not yet run. */
function boot(
  downloads: Downloads,
  compiled: Promise<WebAssembly.Module>,
  prepare: (fs: FileSystem, runtime: Runtime) => Promise<void>,
  options: PyodideConfig = {},
): Promise<PyodideAPI> {
  const glue = import("pyodide/pyodide.asm.mjs");
  let runtime: Runtime;
  // Pyodide waits for ever if a download breaks, so watch for that here.
  return new Promise((resolve, reject) => {
    compiled.catch(reject);
    withStandIns(compiled, () =>
      loadPyodide({
        ...options,
        indexURL: new URL(".", downloads["lab.bin"].url).href,
        lockFileContents: LOCK_FILE,
        async createPyodideModule(settings) {
          runtime = settings as unknown as Runtime;
          return (await glue).default(settings);
        },
        fsInit: (fs) => prepare(fs, runtime).catch((error) => new Promise(() => reject(error))),
      }),
    ).then(resolve, reject);
  });
}

async function compileEach({ files }: Pack): Promise<[string, WebAssembly.Module][]> {
  const named = Object.entries(files);
  return Promise.all(named.map(async ([name, bytes]) => [name, await WebAssembly.compile(bytes)]));
}

/** For the panels. It starts quickly, and fetches the rest of the library if that is imported. */
export async function startTrimmed(downloads: Downloads, progress: Progress): Promise<PyodideAPI> {
  const { compiled, packs } = fetchPacks(downloads, ["image", "numpy", "lab"], progress);
  const [image, numpy, lab] = packs as [Promise<Image>, Promise<Pack>, Promise<LabPack>];
  const parts = Promise.all([image, numpy.then(compileEach), lab]);
  const prepare = async (fs: FileSystem, runtime: Runtime) => {
    const [image, natives, lab] = await parts;
    install(fs, lab);
    layOut(runtime, image, natives);
  };
  const restoring = { _loadSnapshot: new Uint8Array(1) } as PyodideConfig;
  const [pyodide] = await Promise.all([boot(downloads, compiled, prepare, restoring), parts]);
  const browser = pyodide.pyimport("graph_lab.browser");
  const fetchPack = (name: string) => {
    const unzipped = pyodide.pyimport("zlib").decompress(
      pyodide.toPy(fetchNow(downloads[name].url)),
      31, // a gzip stream
    );
    install(pyodide.FS, decode(unzipped.toJs().buffer));
    unzipped.destroy();
  };
  for (const [name, modules] of Object.entries((await lab).later)) {
    browser.fetch_on_demand(modules.join(" "), () => fetchPack(name));
  }
  return pyodide;
}

/** For the reader's code: all of the library, with an event loop and no shortcuts. */
export async function startWhole(downloads: Downloads, progress: Progress): Promise<PyodideAPI> {
  const names = ["core", "numpy", "lab", "rest", "networkx"];
  const { compiled, packs } = fetchPacks(downloads, names, progress);
  const all = Promise.all(packs);
  const prepare = async (fs: FileSystem) => {
    for (const pack of await all) install(fs, pack);
  };
  return (await Promise.all([boot(downloads, compiled, prepare), all]))[0];
}
