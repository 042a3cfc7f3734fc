// Keeps each panel's changed settings in the address, as ?PANEL.NAME=VALUE.

import type { Texts } from "./protocol";

// Browsers drop or refuse history changes that come faster than this, as a dragged slider's do.
const WRITE_MILLISECONDS = 350;

const unwritten = new Map<string, Texts>();
let timer = 0;

export function readSettings(panel: string, address = location.href): Texts {
  const prefix = `${panel}.`;
  const ours = [...new URL(address).searchParams].filter(([key]) => key.startsWith(prefix));
  return Object.fromEntries(ours.map(([key, text]) => [key.slice(prefix.length), text]));
}

export function writeSettings(panel: string, texts: Texts): void {
  if (JSON.stringify(texts) === JSON.stringify(unwritten.get(panel) ?? readSettings(panel))) return;
  unwritten.set(panel, texts);
  if (!timer) flushSettings();
}

export function flushSettings(): void {
  clearTimeout(timer);
  timer = 0;
  if (!unwritten.size) return;
  const query = new URLSearchParams(location.search);
  for (const [panel, texts] of unwritten) {
    for (const key of [...query.keys()]) if (key.startsWith(`${panel}.`)) query.delete(key);
    for (const [name, text] of Object.entries(texts)) query.set(`${panel}.${name}`, text);
  }
  unwritten.clear();
  const url = new URL(location.href);
  url.search = query.toString().replace(/%2C|%3A/g, decodeURIComponent);
  history.replaceState(history.state, "", url);
  timer = setTimeout(flushSettings, WRITE_MILLISECONDS);
}

/** The address has moved to another page, where these settings do not belong. */
export function dropUnwrittenSettings(): void {
  unwritten.clear();
}
