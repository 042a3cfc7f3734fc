import type { Downloads } from "./protocol";

const config: {
  title: string;
  workers: Record<"worker" | "gate" | "sandbox", string>;
  downloads: Downloads;
  llm: { endpoint: string; models: string[] };
} = JSON.parse(document.getElementById("lab-config")?.textContent ?? "");
const root = new URL(document.documentElement.dataset.root ?? "", location.href);

/** The address of a file of this site, wherever the site is hosted. */
export function siteUrl(path: string): string {
  return new URL(path, root).href;
}

export const { title, workers, llm } = config;
export const downloads: Downloads = Object.fromEntries(
  Object.entries(config.downloads).map(([name, file]) => [
    name,
    { ...file, url: siteUrl(file.url) },
  ]),
);
