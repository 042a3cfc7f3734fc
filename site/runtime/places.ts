// Where the reader was in each entry of the tab's history. The browser would restore that too early.

import { forTab } from "./stored";

const kept = forTab<Record<string, number>>("places");
const places = kept.get() ?? {};
let entry: string | undefined;

export function leavePlace(): void {
  if (entry) places[entry] = scrollY;
  entry = undefined;
}

/** Go to where the reader was in this entry. False if they are new to it. */
export function returnToPlace(): boolean {
  entry = history.state?.entry ?? Math.random().toString(36);
  if (!history.state?.entry) history.replaceState({ ...history.state, entry }, "");
  const place = places[entry ?? ""];
  if (place !== undefined) scrollTo(0, place);
  return place !== undefined;
}

export function rememberPlaces(): void {
  history.scrollRestoration = "manual";
  addEventListener("pagehide", () => kept.set({ ...places, ...(entry && { [entry]: scrollY }) }));
}

/** Show what a link's # names, and go on from there with the keyboard. */
export function showTarget(within: ParentNode, hash: string): boolean {
  const id = new URLSearchParams(`id=${hash.slice(1)}`).get("id");
  const target = id && within.querySelector<HTMLElement>(`#${CSS.escape(id)}`);
  if (!target) return false;
  if (target.tabIndex < 0) target.tabIndex = -1;
  target.scrollIntoView();
  target.focus({ preventScroll: true });
  return true;
}
