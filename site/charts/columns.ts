// A thin upright bar for each position of a sequence, from 0 to 1.

import type { Columns } from "../runtime/types";
import type { View } from "../runtime/view";
import { css } from "./colours";
import { html, range, set, svg } from "./dom";
import { share } from "./format";
import { widthOf } from "./measure";

const HEIGHT = 130;

export function columns(): View<Columns> {
  const plot = svg("svg", { role: "img" });
  const element = html("div", { class: "chart" }, plot);

  function draw({ values, colour, highlights }: Columns): void {
    const peak = Math.max(...values);
    const label = `Position ${values.indexOf(peak)} has most: ${share(peak, 0)}.`;
    const [left, width, base] = [36, widthOf(element), HEIGHT - 18];
    const pitch = (width - left) / values.length;
    const named = Math.ceil(24 / pitch);
    const level = (value: number) => base - value * (base - 6);
    const positions = range(values.length);
    set(plot, { width, height: HEIGHT, "aria-label": label });
    plot.replaceChildren(
      ...[0, 0.5, 1].flatMap((tick) => [
        svg("path", { class: "grid", d: `M${left},${level(tick)}H${width}` }),
        svg("text", { x: left - 4, y: level(tick) + 4, "text-anchor": "end" }, `${100 * tick}%`),
      ]),
      ...positions
        .filter((at) => values[at] > 0.001)
        .map((at) =>
          svg("rect", {
            x: left + (at + 0.1) * pitch,
            y: level(values[at]),
            width: Math.max(0.8 * pitch, 1.5),
            height: base - level(values[at]),
            fill: css(highlights[at] ?? colour),
          }),
        ),
      ...positions
        .filter((at) => at % named === 0)
        .map((at) =>
          svg(
            "text",
            { x: left + (at + 0.5) * pitch, y: HEIGHT - 3, "text-anchor": "middle" },
            String(at),
          ),
        ),
    );
  }
  return { element, draw };
}
