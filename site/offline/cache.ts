// What the service worker, the page and the panels' worker agree on.

/** An entry of the list that `tools/site/pages/offline.py` writes. */
export interface SiteFile {
  path: string;
  hash: string;
  bytes: number;
  group: "shell" | "course" | "model";
}

export type Question = { type: "missing" } | { type: "keep"; url: string };

export type Reply =
  | { type: "progress"; bytes: number }
  | { type: "done"; missing?: SiteFile[] }
  | { type: "failed"; name: string; message: string };

/** A host may rewrite a page, so a page is known by the stamp at its end, and not by its bytes. */
export async function isWhole(bytes: ArrayBuffer, hash: string, isPage = false): Promise<boolean> {
  if (isPage) return new TextDecoder().decode(bytes).includes(`page-${hash}`);
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0"))
    .join("")
    .startsWith(hash);
}

/** Each site on an origin has a cache of its own. */
export function openCache(root: URL): Promise<Cache> {
  return caches.open(`graph-lab ${root.pathname}`);
}
