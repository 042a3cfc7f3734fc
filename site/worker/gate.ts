// Stands between the page and the sandbox, where the reader's code runs.
//
// A worker made from a data: address has no origin, so it cannot reach the site's storage, caches or
// service worker. The page's Content-Security-Policy allows no such worker, and so this one makes it.

import type { ToWorker } from "../runtime/protocol";
import { bytesOf } from "../runtime/wire";
import { streamOf } from "./download";

// With no origin, WebKit refuses to import a blob: address. The name keeps stack traces short.
const BOOTSTRAP = `onmessage = ({ data }) => {
  onmessage = null;
  import("data:text/javascript," + encodeURIComponent(data + "\\n//# sourceURL=sandbox.js")).then(
    () => postMessage({ type: "listening" }),
    (error) => postMessage({ type: "refused", reason: String(error).slice(0, 200) }),
  );
}`;
const ASSETS = new URL(".", location.href).href;

/** Sends a file piece by piece, then null. A text in their place says why it failed. */
async function relay(url: string, port: MessagePort): Promise<void> {
  try {
    if (!new URL(url).href.startsWith(ASSETS))
      throw new Error("it is not one of this site's files");
    await streamOf(url).pipeTo(new WritableStream({ write: (chunk) => port.postMessage(chunk) }));
    port.postMessage(null);
  } catch (error) {
    port.postMessage((error as Error).message);
  }
}

async function startSandbox(script: string): Promise<Worker> {
  const source = new TextDecoder().decode(await bytesOf(streamOf(script)));
  const worker = new Worker(`data:text/javascript,${encodeURIComponent(BOOTSTRAP)}`, {
    type: "module",
  });
  worker.postMessage(source);
  return new Promise((resolve, reject) => {
    worker.onerror = (event) => {
      event.preventDefault(); // later on, the reader's code may throw from a timer
      reject(new Error("its worker did not start"));
    };
    worker.onmessage = ({ data, ports: [port] }) => {
      if (data.type === "listening") resolve(worker);
      else if (data.type === "refused") reject(new Error(data.reason));
      else if (data.type === "fetch") relay(data.url, port);
      else postMessage(data);
    };
  });
}

let sandbox: Promise<Worker>;

addEventListener("message", async ({ data }: MessageEvent<ToWorker>) => {
  if (data.type === "downloads") sandbox = startSandbox(data.sandbox);
  try {
    (await sandbox).postMessage(data);
  } catch (error) {
    const reason = `Python could not be loaded (${(error as Error).message}).`;
    postMessage({ type: "failed", reason });
  }
});
