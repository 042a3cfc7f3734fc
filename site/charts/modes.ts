// A row of buttons of which one is pressed, such as what a click on the figure does.

import { button, html } from "./dom";

export class Modes<Mode extends string> {
  readonly element: HTMLElement;
  value: Mode;
  private readonly buttons = new Map<Mode, HTMLElement>();

  constructor(label: string, options: Record<Mode, string>, onChange?: (mode: Mode) => void) {
    const modes = Object.keys(options) as Mode[];
    for (const mode of modes) {
      const choose = () => {
        this.show(mode);
        onChange?.(mode);
      };
      this.buttons.set(mode, button(options[mode], choose));
    }
    this.element = html(
      "div",
      { class: "modes", role: "group", "aria-label": label },
      html("span", { "aria-hidden": true }, label),
      ...this.buttons.values(),
    );
    this.value = modes[0];
    this.show(this.value);
  }

  show(value: Mode): void {
    this.value = value;
    for (const [mode, element] of this.buttons) element.ariaPressed = String(mode === value);
  }
}
