// Labelled horizontal bars. With values below zero, they grow both ways from it.

import type { Bars } from "../runtime/types";
import type { View } from "../runtime/view";
import { css } from "./colours";
import { html, pool, write } from "./dom";
import { formatAs } from "./format";

const row = () =>
  html(
    "div",
    {},
    html("span"),
    html("span", { class: "track" }, html("i"), html("b")),
    html("span"),
  );

export function bars(): View<Bars> {
  const element = html("div", { class: "bars" });
  function draw({ bars, x_range, format }: Bars): void {
    const ends = [0, ...x_range, ...bars.flatMap(({ value, mark }) => [value, mark ?? 0])];
    const [low, high] = [Math.min(...ends), Math.max(...ends)];
    const at = (value: number) => (100 * (value - low)) / (high - low || 1);
    const made = pool(element, bars.length, row);
    bars.forEach(({ label, value, colour, mark }, index) => {
      const [name, track, figure] = made[index].children;
      const [fill, tick] = track.children as HTMLCollectionOf<HTMLElement>;
      write(name, label);
      write(figure, formatAs(format, value));
      fill.style.left = `${at(Math.min(value, 0))}%`;
      fill.style.width = `${Math.abs(at(value) - at(0))}%`;
      fill.style.background = css(colour);
      tick.hidden = mark === null;
      tick.style.left = `${at(mark ?? 0)}%`;
    });
  }
  return { element, draw };
}
