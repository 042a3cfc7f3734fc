// Stands between the page and the sandbox, where the reader's code runs.
//
// A worker made from a data: address has no origin, so it cannot reach the site's storage, caches or
// service worker. The page's Content-Security-Policy allows no such worker, and so this one makes it.

import type { ToWorker } from "../runtime/protocol";

const BOOTSTRAP = `onmessage = async ({ data }) => {
  onmessage = null;
  await import(URL.createObjectURL(new Blob([data], { type: "text/javascript" })));
  postMessage({ type: "listening" });
}`;
const ASSETS = new URL(".", location.href).href;

async function bytesAt(url: string): Promise<ArrayBuffer> {
  if (!new URL(url).href.startsWith(ASSETS)) throw new Error("it is not one of this site's files");
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.arrayBuffer();
}

async function startSandbox(script: string): Promise<Worker> {
  const worker = new Worker(`data:text/javascript,${encodeURIComponent(BOOTSTRAP)}`, {
    type: "module",
  });
  worker.postMessage(await bytesAt(script));
  worker.onerror = (event) => event.preventDefault(); // the reader's code may throw from a timer
  return new Promise((resolve) => {
    worker.onmessage = ({ data, ports: [port] }) => {
      if (data.type === "listening") resolve(worker);
      else if (data.type !== "fetch") postMessage(data);
      else
        bytesAt(data.url).then(
          (bytes) => port.postMessage(bytes, [bytes]),
          (error) => port.postMessage(error.message),
        );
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
