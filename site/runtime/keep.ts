// Keeps large downloads on the device, since a host's own caching may last only minutes.

/** Each site on an origin has a cache of its own. Without https there is none, and no error. */
function store(): Promise<Cache | undefined> {
  const name = `graph-lab ${new URL("..", location.href).pathname}`;
  return Promise.resolve(globalThis.caches?.open(name)).catch(() => undefined);
}

const withoutHash = (url: string) => url.replace(/-\w+(\.\w+)$/, "$1");

export async function kept(url: string, fetchBytes: () => Promise<ArrayBuffer>) {
  const cache = await store();
  const found = await cache?.match(url);
  if (found) return found.arrayBuffer();
  const bytes = await fetchBytes();
  for (const old of (await cache?.keys()) ?? []) {
    if (withoutHash(old.url) === withoutHash(url)) await cache?.delete(old);
  }
  await cache?.put(url, new Response(bytes)).catch(() => {}); // a full disk only costs a download
  return bytes;
}
