// What the service worker, the page and the panels' worker agree on.

/** An entry of the list that `tools/pages/offline.py` writes. */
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

/** Each site on an origin has a cache of its own. */
export function openCache(root: URL): Promise<Cache> {
  return caches.open(`graph-lab ${root.pathname}`);
}
