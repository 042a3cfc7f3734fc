// A suggestion in the text sets its panel up, and takes the reader there and back.

import type { Panel } from "../runtime/panel";
import type { Texts } from "../runtime/protocol";
import type { Panels } from "./page";

export function panelOf(source: HTMLElement, panels: Panels): [Panel, Texts] {
  const [name, settings]: [string, Texts] = JSON.parse(source.dataset.try ?? "");
  return [panels.get(name) as Panel, settings];
}

export async function suggest(source: HTMLElement, panels: Panels): Promise<void> {
  const [panel, settings] = panelOf(source, panels);
  const checks = source.closest(".exercise")?.querySelectorAll("[data-check]") ?? [];
  const goal = Array.from(checks, ({ textContent }) => textContent).join(" ");
  panel.guide.bring(source, goal && `Your goal: ${goal}`);
  if (!(await panel.setUp(settings)) || source.dataset.do === "start") return;
  panel.run();
  panel.guide.say(`Set up for “${source.textContent}”.`);
}
