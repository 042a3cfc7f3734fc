// "Save for offline", on the home page.

import { find, write } from "../charts/dom";
import { siteUrl } from "../runtime/config";
import { read, store } from "../runtime/stored";
import type { SiteFile } from "./cache";
import { ask, newestWorker } from "./keeper";

const UNFINISHED = "unfinished save"; // "course", or "model" for both
const AT_ONCE = 4;

const total = (files: SiteFile[]) => files.reduce((sum, { bytes }) => sum + bytes, 0);
const megabytes = (bytes: number) => (Math.ceil(bytes / 1e5) / 10).toFixed(1);

function explain(error: Error): string {
  if (error.name === "QuotaExceededError")
    return "This browser has no more room for the site. Free some space or leave out the word model, then save again. What was saved is kept.";
  if (!navigator.serviceWorker || error.name === "SecurityError")
    return "This browser cannot keep the site. That needs an https address, and storage that is not blocked.";
  return `The save stopped (${error.message}). Save again to go on from there.`;
}

export function offerSaving(card: HTMLElement, panelsAnswered: Promise<unknown>): void {
  const button = find<HTMLButtonElement>(card, "[data-action=save-offline]");
  const withModel = find<HTMLInputElement>(card, "[name=word-model]");
  const [bar, status] = [find<HTMLProgressElement>(card, "progress"), find(card, ".status")];
  const wanted = (files: SiteFile[]) =>
    files.filter((f) => f.group !== "model" || withModel.checked);

  async function showState(): Promise<void> {
    const missing = await ask(await newestWorker(), { type: "missing" });
    if (card.dataset.offline === "saving" || card.dataset.offline === "error") return;
    const model = total(missing.filter(({ group }) => group === "model"));
    find(card, ".check").hidden = !model;
    write(find(card, ".check span span"), `(${megabytes(model)} MB)`);
    const left = total(wanted(missing));
    card.dataset.offline = left ? "unsaved" : "saved";
    const saved = `The course is saved on this device${model ? ", without the word model" : ""}.`;
    write(status, left ? `At most ${megabytes(left)} MB to download.` : saved);
  }

  async function fetchMissing(): Promise<void> {
    const worker = await newestWorker();
    const queue = wanted(await ask(worker, { type: "missing" }));
    [bar.value, bar.max, bar.hidden] = [0, total(queue) || 1, false];
    const advance = (bytes: number) => {
      bar.value += bytes;
      write(find(card, "output"), `${megabytes(bar.value)} of ${megabytes(bar.max)} MB`);
    };
    const lanes = Array.from({ length: AT_ONCE }, async () => {
      for (let file = queue.shift(); file; file = queue.shift())
        await ask(worker, { type: "keep", url: siteUrl(file.path) }, advance);
    });
    await Promise.allSettled(lanes);
    await Promise.all(lanes);
  }

  async function save(): Promise<void> {
    if (card.dataset.offline === "saving") return;
    card.dataset.offline = "saving";
    write(status, "Saving…");
    store(UNFINISHED, withModel.checked ? "model" : "course");
    try {
      await fetchMissing();
      store(UNFINISHED, null);
      card.dataset.offline = "unsaved";
      await showState();
    } catch (error) {
      card.dataset.offline = "error";
      write(status, explain(error as Error));
      if ((error as Error).name === "QuotaExceededError") store(UNFINISHED, null);
    }
    bar.hidden = true;
    write(find(card, "output"), "");
  }

  button.onclick = () => {
    navigator.storage?.persist?.().catch(() => {}); // or the browser may drop the files to make room
    save();
  };
  withModel.onchange = () => showState().catch(() => {});
  withModel.checked = read(UNFINISHED) === "model";
  panelsAnswered.then(() => (read(UNFINISHED) ? save() : showState())).catch(() => {});
}
