// The page's end of the service worker.

import { siteUrl } from "../runtime/config";
import type { Question, Reply, SiteFile } from "./cache";

function settled(worker: ServiceWorker): Promise<void> {
  return new Promise((resolve) => {
    worker.onstatechange = () => ["activated", "redundant"].includes(worker.state) && resolve();
  });
}

let asking: Promise<ServiceWorker> | undefined;

async function register(): Promise<ServiceWorker> {
  const scope = siteUrl("./");
  const found = await navigator.serviceWorker.getRegistration(scope);
  const isOurs = found?.scope === scope && found.active;
  const registration = isOurs ? found : await navigator.serviceWorker.register(siteUrl("sw.js"));
  if (isOurs) await registration.update().catch(() => {}); // with no network, the present one serves
  const coming = registration.installing ?? registration.waiting;
  if (coming) await settled(coming);
  if (!registration.active) throw new Error("the first files could not be stored");
  return registration.active;
}

/** The worker of the newest version that can be had. */
export function newestWorker(): Promise<ServiceWorker> {
  asking ??= register().finally(() => {
    asking = undefined;
  });
  return asking;
}

export function ask(
  worker: ServiceWorker,
  question: Question,
  progress = (_bytes: number) => {},
): Promise<SiteFile[]> {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(question, [port2]);
  return new Promise((resolve, reject) => {
    worker.addEventListener("statechange", () => {
      if (worker.state === "redundant") reject(new Error("a new version has arrived"));
    });
    port1.onmessage = ({ data }: MessageEvent<Reply>) => {
      if (data.type === "progress") progress(data.bytes);
      else if (data.type === "done") resolve(data.missing ?? []);
      else reject(new DOMException(data.message, data.name));
    };
  });
}

/** A first visit fetched its page and images before there was a worker to keep them. */
export async function keepVisited(page: string): Promise<void> {
  try {
    const worker = await newestWorker();
    const fetched = performance.getEntriesByType("resource").map(({ name }) => name);
    for (const url of [page, ...fetched]) await ask(worker, { type: "keep", url });
  } catch {
    // Where nothing can be kept, the lab works from the network. "Save for offline" says why.
  }
}
