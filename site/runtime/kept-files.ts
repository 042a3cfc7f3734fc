// Keeps a panel's own files over a reload, until the tab closes.
//
// Only sessionStorage ends with the tab, and it is too small. So the files go into IndexedDB,
// encrypted with a key that is in sessionStorage. What closed tabs leave is cleared after a week.

import type { Texts, Upload } from "./protocol";
import { forTab, read, store } from "./stored";

const WEEK = 7 * 24 * 3600e3;
const HAS_ANY = "kept-files";

export interface Kept {
  files: Upload[];
  /** The settings that are kept out of the address. */
  texts: Texts;
}

interface Ticket {
  id: number;
  secret: number[];
  sizes: [name: string, bytes: number][];
}

async function shelf() {
  const shelves = await import("idb-keyval");
  return { ...shelves, ours: shelves.createStore("graph-lab files", "files") };
}

async function cipher(action: "encrypt" | "decrypt", secret: number[], content: ArrayBuffer) {
  const key = await crypto.subtle.importKey("raw", Uint8Array.from(secret), "AES-GCM", false, [
    action,
  ]);
  // A key encrypts only once, so its nonce can be fixed.
  return crypto.subtle[action]({ name: "AES-GCM", iv: new Uint8Array(12) }, key, content);
}

export async function clearOldFiles(): Promise<void> {
  if (!read(HAS_ANY)) return;
  const { keys, delMany, ours } = await shelf();
  const all = await keys<number>(ours);
  const old = all.filter((id) => id < Date.now() - WEEK);
  await delMany(old, ours);
  if (old.length === all.length) store(HAS_ANY, null);
}

export class FileKeeper {
  private readonly ticket;
  private readonly texts;
  private saving = Promise.resolve();

  constructor(panel: string) {
    this.ticket = forTab<Ticket>(`files ${location.pathname} ${panel}`);
    this.texts = forTab<Texts>(`file settings ${location.pathname} ${panel}`);
  }

  keepTexts(texts?: Texts): void {
    this.texts.set(texts);
  }

  /** It fails where the browser cannot store or encrypt them. */
  keep(files: Upload[]): Promise<void> {
    this.saving = this.saving.catch(() => {}).then(() => this.save(files));
    return this.saving;
  }

  /** Null if there were files, and they are gone. */
  async restore(): Promise<Kept | null | undefined> {
    const ticket = this.ticket.get();
    if (!ticket) return undefined;
    try {
      const { get, ours } = await shelf();
      const content = await cipher("decrypt", ticket.secret, (await get(ticket.id, ours)) as never);
      let end = 0;
      const files = ticket.sizes.map(([name, bytes]) => {
        end += bytes;
        return { name, content: new Uint8Array(content.slice(end - bytes, end)) };
      });
      return { files, texts: this.texts.get() ?? {} };
    } catch {
      this.ticket.set(undefined);
      return null;
    }
  }

  private async save(files: Upload[]): Promise<void> {
    const before = this.ticket.get();
    if (!before && !files.length) return;
    this.ticket.set(undefined);
    const { set, del, ours } = await shelf();
    if (before) await del(before.id, ours);
    if (!files.length) return;
    const [id, secret] = [
      Date.now() + Math.random(),
      [...crypto.getRandomValues(new Uint8Array(32))],
    ];
    const joined = await new Blob(files.map(({ content }) => content)).arrayBuffer();
    store(HAS_ANY, "yes");
    await set(id, await cipher("encrypt", secret, joined), ours);
    const sizes = files.map(({ name, content }): [string, number] => [name, content.length]);
    if (!this.ticket.set({ id, secret, sizes })) throw new Error("Storage is blocked.");
  }
}
