// Serves the site from this device.
//
// A page names its scripts and data by their hashes, so it can only ever get those of its own
// version. Pages come from the network when there is one. A copy is kept only if its hash is in
// this worker's list, and a new worker takes over only when it has renewed all that was kept.

import { isWhole, openCache, type Question, type Reply, type SiteFile } from "./cache";

interface WorkerEvent {
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
  request: Request;
  data: Question;
  ports: MessagePort[];
}

/** The site builder puts this before the script. */
declare const FILES: SiteFile[];
declare const self: {
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
  skipWaiting(): Promise<void>;
  clients: { claim(): Promise<void> };
};

const PATIENCE = 4000; // milliseconds to wait for a page of which there is a copy
const ROOT = new URL(".", location.href);
const EARLIER_LIST = new URL("sw.js?files", ROOT).href;
const TYPES: Record<string, string> = { js: "text/javascript", css: "text/css" };

const urlOf = (file: SiteFile) => new URL(file.path, ROOT).href;
const isAsset = (url: string) => url.startsWith(`${ROOT.href}assets/`);
const keyOf = (file: SiteFile) => urlOf(file) + (isAsset(urlOf(file)) ? "" : `?${file.hash}`);
const withoutHash = ({ path }: SiteFile) => path.replace(/^(assets\/.*)-\w+(\.\w+)$/, "$1$2");
const byUrl = new Map(FILES.map((file) => [urlOf(file), file]));
const matches = (file: SiteFile, bytes: ArrayBuffer) =>
  isWhole(bytes, file.hash, file.path.endsWith(".html") && !isAsset(urlOf(file)));

/** Some hosts drop the `.html` from a page's address. */
function fileAt(url: string): SiteFile | undefined {
  const path = url.replace(/[?#].*/, "").replace(/\/$/, "/index");
  return byUrl.get(path) ?? byUrl.get(`${path}.html`);
}

async function keptKeys(): Promise<Set<string>> {
  return new Set((await (await openCache(ROOT)).keys()).map(({ url }) => url));
}

async function earlierFiles(): Promise<SiteFile[]> {
  return (await (await (await openCache(ROOT)).match(EARLIER_LIST))?.json()) ?? [];
}

async function put(file: SiteFile, response: Response): Promise<void> {
  if (!response.ok) throw new Error(`the server answered ${response.status} for ${file.path}`);
  const bytes = await response.arrayBuffer();
  if (!(await matches(file, bytes)))
    throw new Error(`${file.path} is damaged, or from another version`);
  const type = TYPES[file.path.split(".").at(-1) ?? ""] ?? response.headers.get("Content-Type");
  const copy = new Response(bytes, { headers: type ? { "Content-Type": type } : {} });
  await (await openCache(ROOT)).put(keyOf(file), copy);
}

async function keep(file: SiteFile, progress = (_bytes: number) => {}): Promise<void> {
  if (await (await openCache(ROOT)).match(keyOf(file))) return;
  const url = urlOf(file);
  const fetchAndPut = async (cache: RequestCache) => {
    const response = await fetch(url, { cache });
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, stream) {
        progress(chunk.length);
        stream.enqueue(chunk);
      },
    });
    await put(file, new Response(response.body?.pipeThrough(counter), response));
  };
  // The browser's own cache spares a download, unless its copy is the damaged one.
  if (isAsset(url)) await fetchAndPut("force-cache").catch(() => fetchAndPut("reload"));
  else await fetchAndPut("no-cache");
}

/** A copy is served with no further check, so each new worker looks over those that it inherits. */
async function dropDamaged(): Promise<void> {
  const cache = await openCache(ROOT);
  for (const file of FILES) {
    const copy = await cache.match(keyOf(file));
    if (copy && !(await matches(file, await copy.arrayBuffer()))) await cache.delete(keyOf(file));
  }
}

async function install(): Promise<void> {
  const [earlier, keys] = await Promise.all([earlierFiles(), keptKeys()]);
  await dropDamaged();
  const had = earlier.filter((file) => keys.has(keyOf(file)));
  const names = new Set(had.map(withoutHash));
  const hadAll = had.length && earlier.every((f) => f.group === "model" || had.includes(f));
  try {
    for (const file of FILES) {
      const isWanted = file.group === "shell" || (hadAll && file.group === "course");
      if (isWanted || names.has(withoutHash(file))) await keep(file);
    }
  } catch (error) {
    // A first worker has no copy to spoil, and once it runs it can tell the page what is wrong.
    if (had.length) throw error;
  }
  await self.skipWaiting();
}

/** The version before stays, since a tab that is still open may need it. */
async function activate(): Promise<void> {
  await self.clients.claim();
  const cache = await openCache(ROOT);
  const needed = new Set([...(await earlierFiles()), ...FILES].map(keyOf));
  for (const key of await keptKeys()) if (!needed.has(key)) await cache.delete(key);
  await cache.put(EARLIER_LIST, Response.json(FILES));
}

async function respond(event: WorkerEvent, file?: SiteFile): Promise<Response> {
  const { url } = event.request;
  const cache = await openCache(ROOT).catch(() => undefined);
  const copy = await cache?.match(file ? keyOf(file) : url);
  if (copy && isAsset(url)) return copy;
  const asking = fetch(event.request, isAsset(url) ? {} : { cache: "no-cache" });
  if (copy) {
    const late = new Promise<Response>((resolve) => setTimeout(resolve, PATIENCE, copy));
    const fresh = asking.then((response) => (response.ok ? response : copy)).catch(() => copy);
    return Promise.race([fresh, late]);
  }
  try {
    const response = await asking;
    if (file) event.waitUntil(put(file, response.clone()).catch(() => {}));
    return response;
  } catch (error) {
    if (event.request.mode !== "navigate") throw error;
    const words = "This page is not saved on this device, and the network is out of reach.";
    const advice = "When you are online, “Save for offline” on the home page keeps every page.";
    return new Response(`${words}\n${advice}`, { status: 503 });
  }
}

async function answer(question: Question, reply: (reply: Reply) => void): Promise<void> {
  try {
    if (question.type === "missing") {
      const keys = await keptKeys();
      return reply({ type: "done", missing: FILES.filter((file) => !keys.has(keyOf(file))) });
    }
    const file = fileAt(question.url);
    if (file) await keep(file, (bytes) => reply({ type: "progress", bytes }));
    reply({ type: "done" });
  } catch (error) {
    const { name, message } = error as Error;
    reply({ type: "failed", name, message });
  }
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("message", (event) =>
  event.waitUntil(answer(event.data, (reply) => event.ports[0].postMessage(reply))),
);
self.addEventListener("fetch", (event) => {
  const { method, url } = event.request;
  const file = fileAt(url);
  if (method === "GET" && (file || isAsset(url))) event.respondWith(respond(event, file));
});
