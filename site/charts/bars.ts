// Labelled horizontal bars. With a negative lower bound, they grow both ways from zero.

import { css } from "./colours";
import { html, pool, write } from "./dom";

export interface Bar {
  label: string;
  value: number;
  text: string;
  colour: string;
  /** A second value to compare with, drawn as a tick. */
  mark?: number;
}

export class Bars {
  readonly element = html("div", { class: "bars" });

  draw(bars: Bar[], high = Math.max(...bars.map(({ value }) => value)), low = 0): void {
    const at = (value: number) =>
      (100 * (Math.min(Math.max(value, low), high) - low)) / (high - low || 1);
    const made = pool(this.element, bars.length, () =>
      html(
        "div",
        {},
        html("span"),
        html("span", { class: "track" }, html("i"), html("b")),
        html("span"),
      ),
    );
    bars.forEach(({ label, value, text, colour, mark }, index) => {
      const [name, track, figure] = made[index].children;
      const [fill, tick] = track.children as HTMLCollectionOf<HTMLElement>;
      write(name, label);
      write(figure, text);
      fill.style.left = `${at(Math.min(value, 0))}%`;
      fill.style.width = `${Math.abs(at(value) - at(0))}%`;
      fill.style.background = css(colour);
      tick.hidden = mark === undefined;
      tick.style.left = `${at(mark ?? 0)}%`;
    });
  }
}
