// Keeps the large downloads of a first visit, which come before there is a service worker.

import { isWhole, openCache } from "../offline/cache";
import type { Download } from "../runtime/protocol";

/** Without https there is no cache, and in the sandbox none either. That only costs a download. */
async function cache(): Promise<Cache | undefined> {
  try {
    return await openCache(new URL("..", location.href));
  } catch {
    return undefined;
  }
}

export async function kept(url: string): Promise<ReadableStream | null | undefined> {
  return (await (await cache())?.match(url))?.body;
}

export function keepSoon({ url, hash }: Download, chunks: BlobPart[], milliseconds: number): void {
  setTimeout(async () => {
    const store = await cache();
    if (!store || (await store.match(url))) return;
    const bytes = await new Blob(chunks).arrayBuffer();
    if (await isWhole(bytes, hash)) await store.put(url, new Response(bytes)).catch(() => {});
  }, milliseconds);
}
