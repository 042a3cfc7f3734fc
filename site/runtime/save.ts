import { html } from "../charts/dom";

/** Offer the reader a file. */
export function save(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
