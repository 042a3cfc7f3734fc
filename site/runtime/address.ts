// A link holds only what differs from how the page opens a panel, which a course may change.
// Beside the settings, `data` names one of the course's data sets.

import type { Texts } from "./protocol";

export interface Preset {
  lesson: string;
  settings: Texts;
}

function base(opening: Texts, presets: Preset[], data: string): Texts {
  const ofData = presets.find(({ settings }) => data && settings.data === data)?.settings;
  return { ...opening, ...(data !== opening.data && ofData) };
}

export function fromLink(link: Texts, opening: Texts, presets: Preset[]): Texts {
  return { ...base(opening, presets, link.data ?? opening.data ?? ""), ...link };
}

/** `changed` differs from the lab's defaults, and `texts` has the values of the rest. */
export function toLink(changed: Texts, texts: Texts, opening: Texts, presets: Preset[]): Texts {
  const assumed: Texts = {
    ...base(opening, presets, changed.data ?? ""),
    data: opening.data ?? "",
  };
  const names = Object.keys({ ...changed, ...assumed });
  const entries = names.map((name) => [name, changed[name] ?? texts[name] ?? ""]);
  return Object.fromEntries(entries.filter(([name, text]) => text !== assumed[name]));
}
