// A slider for each number of a list setting.

import type { PanelHandle } from "../runtime/view";
import { html, pool, set, write } from "./dom";
import { number } from "./format";

export interface Slider {
  name: string;
  help?: string;
  /** The name of a colour. */
  colour?: string;
}

export class Sliders {
  readonly element = html("div", { class: "sliders" });

  constructor(
    private readonly panel: PanelHandle,
    private readonly setting: string,
    private readonly range: { min: number; max: number; step: number },
    private readonly moved?: () => void,
  ) {}

  draw(sliders: Slider[]): void {
    const values = this.panel.items(this.setting);
    pool(this.element, sliders.length, (at) => this.make(at)).forEach((row, at) => {
      const [name, input, figure] = row.children as unknown as [Element, HTMLInputElement, Element];
      write(name, sliders[at].name);
      set(row, { title: sliders[at].help });
      set(input, { "aria-label": sliders[at].name });
      input.style.accentColor = `var(--${sliders[at].colour ?? "model"})`;
      input.value = values[at] ?? "0";
      write(figure, number(Number(values[at] ?? 0)));
    });
  }

  private make(at: number): HTMLElement {
    const input = html("input", { type: "range", ...this.range });
    input.oninput = () => {
      const known = this.panel.items(this.setting);
      const values = [...this.element.children]
        .map((_, index) => known[index] ?? "0")
        .with(at, input.value);
      this.panel.set({ [this.setting]: values.join(",") });
      this.moved?.();
    };
    return html("div", {}, html("span", { "aria-hidden": true }), input, html("span"));
  }
}
