// A suggestion in the text sets its panel up, and takes the reader there and back.

import { button, find } from "../charts/dom";
import type { Panel } from "../runtime/panel";
import type { Texts } from "../runtime/protocol";
import type { Panels } from "./page";

export function panelOf(source: HTMLElement, panels: Panels): [Panel, Texts] {
  const [name, settings]: [string, Texts] = JSON.parse(source.dataset.try ?? "");
  return [panels.get(name) as Panel, settings];
}

/** Show the panel, with a few words and a way back to `source`. */
export function goToPanel(panel: Panel, source: HTMLElement, words: string): void {
  const back = button("Back to the text", () => {
    source.scrollIntoView({ block: "center" });
    source.focus({ preventScroll: true });
  });
  find(panel.root, ".lesson").replaceChildren(words, " ", back);
  panel.root.scrollIntoView();
  find(panel.root, "[data-action=run]").focus({ preventScroll: true });
}

export function suggest(source: HTMLElement, panels: Panels): void {
  const [panel, settings] = panelOf(source, panels);
  panel.setUp(settings);
  const isStart = source.dataset.do === "start";
  if (!isStart) panel.act("run");
  const goal = source.closest(".exercise")?.querySelectorAll("[data-check]") ?? [];
  const words = isStart
    ? `Your goal: ${Array.from(goal, ({ textContent }) => textContent).join(" ")}`
    : `Set up for “${source.textContent}”.`;
  goToPanel(panel, source, words);
}
