import { html } from "../charts/dom";

/** A browser's own download bypasses the service worker, and so would fail offline. */
export function saveThroughCache(link: HTMLAnchorElement): void {
  link.onclick = async (event) => {
    event.preventDefault();
    const response = await fetch(link.href).catch(() => undefined);
    if (!response?.ok) return location.assign(link.href); // that page says what is wrong
    const name = decodeURIComponent(link.pathname.split("/").at(-1) ?? "");
    save(name, new Blob([await response.blob()], { type: "application/octet-stream" }));
  };
}

/** Offer the reader a file. */
export function save(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
