// Starts Pyodide from the packs that `site/build/pack.mjs` writes.

import { loadPyodide, type PyodideAPI } from "pyodide";
import type { Downloads } from "../runtime/protocol";
import { bytesOf, decode, gunzip } from "../runtime/wire";
import { download, type Progress } from "./download";

// The only folder that the interpreter searches while it starts.
const LIBRARY = "/lib/python3.14/lib-dynload";
const EMPTY_ZIP = Uint8Array.of(0x50, 0x4b, 5, 6, ...new Array(18).fill(0));

/** Set by the build: the interpreter's versions, and no packages. */
declare const LOCK_FILE: string;

type FileSystem = PyodideAPI["FS"];
interface Pack {
  files: Record<string, Uint8Array>;
  /** The packs that are fetched only when needed, and the modules in each. */
  later: Record<string, string[]>;
}

export function writeFile(fs: FileSystem, name: string, bytes: Uint8Array): void {
  const path = `${LIBRARY}/${name}`;
  fs.mkdirTree(path.slice(0, path.lastIndexOf("/")));
  fs.writeFile(path, bytes, { canOwn: true });
}

function install(fs: FileSystem, pack: Pack): void {
  for (const [name, bytes] of Object.entries(pack.files)) writeFile(fs, name, bytes);
}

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

/** The interpreter with the packs that every start needs, and with `extras`. */
async function boot(
  downloads: Downloads,
  progress: Progress,
  extras: string[],
  prepareLibrary: (library: Pack) => void = () => {},
): Promise<[PyodideAPI, Pack["later"]]> {
  const glue = import("pyodide/pyodide.asm.mjs");
  const names = ["interpreter.bin", "library.bin", "numpy.bin", "lab.bin", ...extras];
  const [wasm, ...packStreams] = download(downloads, names, progress).map((body) =>
    body.then(gunzip),
  );
  const [library, ...packages] = packStreams.map(async (s) => decode<Pack>(await bytesOf(await s)));
  const headers = { "Content-Type": "application/wasm" };
  const compiled = WebAssembly.compileStreaming(
    wasm.then((body) => new Response(body, { headers })),
  );
  const loading = withStandIns(compiled, () =>
    loadPyodide({
      indexURL: new URL(".", downloads["lab.bin"].url).href,
      lockFileContents: LOCK_FILE,
      createPyodideModule: async (settings) => (await glue).default(settings),
      fsInit: async (fs) => {
        prepareLibrary(await library);
        for (const pack of extras.length ? [library, ...packages] : [library])
          install(fs, await pack);
      },
    }),
  );
  // Pyodide waits for ever if a download breaks, so watch each of them too.
  const [pyodide, { later }] = await Promise.all([loading, library, compiled, ...packages]);
  if (!extras.length) for (const pack of packages) install(pyodide.FS, await pack);
  return [pyodide, later];
}

/** For the panels. It starts quickly, and fetches the rest of the library if that is imported. */
export async function startTrimmed(downloads: Downloads, progress: Progress): Promise<PyodideAPI> {
  const [pyodide, later] = await boot(downloads, progress, []);
  const browser = pyodide.pyimport("graph_lab.browser");
  const fetchPack = (name: string) => {
    const unzipped = pyodide.pyimport("zlib").decompress(
      pyodide.toPy(fetchNow(downloads[name].url)),
      31, // a gzip stream
    );
    install(pyodide.FS, decode(unzipped.toJs().buffer));
    unzipped.destroy();
  };
  for (const [name, modules] of Object.entries(later)) {
    browser.fetch_on_demand(modules.join(" "), () => fetchPack(name));
  }
  browser.import_core();
  return pyodide;
}

/** For the reader's code: all of the library, with an event loop and no shortcuts. */
export async function startWhole(downloads: Downloads, progress: Progress): Promise<PyodideAPI> {
  const [pyodide] = await boot(downloads, progress, ["rest.bin", "networkx.bin"], ({ files }) => {
    delete files["sitecustomize.pyc"];
  });
  return pyodide;
}
