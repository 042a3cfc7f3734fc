// A row of buttons of which one is pressed, for a choice that only the page needs to know.

import { button, html } from "./dom";

export class Modes<Mode extends string> {
  readonly element: HTMLElement;
  value: Mode;
  private readonly buttons = new Map<Mode, HTMLElement>();

  constructor(label: string, options: Record<Mode, string>) {
    const modes = Object.keys(options) as Mode[];
    for (const mode of modes)
      this.buttons.set(
        mode,
        button(options[mode], () => this.show(mode)),
      );
    this.element = html(
      "div",
      { class: "modes", role: "group", "aria-label": label },
      html("span", { "aria-hidden": true }, label),
      ...this.buttons.values(),
    );
    this.value = modes[0];
    this.show(this.value);
  }

  private show(value: Mode): void {
    this.value = value;
    for (const [mode, element] of this.buttons) element.ariaPressed = String(mode === value);
  }
}
