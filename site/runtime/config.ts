import type { Downloads } from "./protocol";

const config: { root: string; worker: string; downloads: Downloads } = JSON.parse(
  document.getElementById("lab-config")?.textContent ?? "",
);
const root = new URL(config.root || ".", location.href);

/** The address of a file of this site, wherever the site is hosted. */
export function siteUrl(path: string): string {
  return new URL(path, root).href;
}

export const workerUrl = siteUrl(config.worker);
export const downloads: Downloads = Object.fromEntries(
  Object.entries(config.downloads).map(([name, file]) => [
    name,
    { ...file, url: siteUrl(file.url) },
  ]),
);
