// Lines over a shared axis, each named at its end.

import { ticks } from "d3-array";
import { css } from "./colours";
import { html, range, set, svg } from "./dom";
import { number } from "./format";
import { widthOf } from "./measure";

export interface Series {
  label: string;
  /** It may end before `x` does. */
  values: ArrayLike<number>;
  colour: string;
  dashed?: boolean;
}

export interface CurveOptions {
  x: ArrayLike<number>;
  series: Series[];
  xLabel: string;
  /** The axes cover the data, and at least these ranges. */
  xRange?: [number, number];
  yRange?: [number, number];
  logX?: boolean;
  logY?: boolean;
  format?: (value: number) => string;
  /** An x to draw a rule at. */
  marker?: number;
  height?: number;
}

const LABEL_HEIGHT = 13;
const SMALLEST_LOG = 1e-6;

function axis(values: number[], from: number, to: number, log = false, tickCount = 4) {
  const warp = (value: number) => (log ? Math.log10(Math.max(value, SMALLEST_LOG)) : value);
  const warped = values.map(warp);
  let [low, high] = [Math.min(...warped), Math.max(...warped)];
  if (log && high - low < 1) [low, high] = [Math.floor(low), Math.ceil(high)];
  if (low === high) high = low + 1;
  const marks = ticks(low, high, log ? Math.min(tickCount, Math.ceil(high - low)) : tickCount);
  return {
    at: (value: number) => from + ((warp(value) - low) / (high - low)) * (to - from),
    ticks: log ? marks.filter(Number.isInteger).map((power) => 10 ** power) : marks,
  };
}

export class Curve {
  private readonly plot = svg("svg", { role: "img" });
  readonly element = html("div", { class: "chart" }, this.plot);

  draw(options: CurveOptions): void {
    const { series, format = number, height = 170 } = options;
    const xs = Array.from(options.x);
    const width = widthOf(this.element);
    const right = width - 10 - 7.2 * Math.max(0, ...series.map(({ label }) => label.length));
    const [left, top, bottom] = [44, 8, height - 32];
    const x = axis([...xs, ...(options.xRange ?? [])], left, right, options.logX);
    const all = series.flatMap(({ values }) => Array.from(values));
    const y = axis([...all, ...(options.yRange ?? [])], bottom, top, options.logY);
    const lastOf = (values: ArrayLike<number>) => values[values.length - 1];
    const labelYs = spread(
      series.map(({ values }) => y.at(lastOf(values))),
      bottom,
    );

    const ends = series.map(({ label, values }) => `${label} ends at ${format(lastOf(values))}`);
    set(this.plot, { width, height, "aria-label": `By ${options.xLabel}: ${ends.join("; ")}.` });
    this.plot.replaceChildren(
      ...y.ticks.flatMap((tick) => [
        svg("path", { class: "grid", d: `M${left},${y.at(tick)}H${right}` }),
        svg("text", { x: left - 6, y: y.at(tick) + 4, "text-anchor": "end" }, format(tick)),
      ]),
      ...x.ticks
        .filter((tick) => Number.isInteger(tick) || !xs.every(Number.isInteger))
        .map((tick) =>
          svg("text", { x: x.at(tick), y: bottom + 15, "text-anchor": "middle" }, number(tick, 5)),
        ),
      svg(
        "text",
        { x: (left + right) / 2, y: height - 3, "text-anchor": "middle" },
        options.xLabel,
      ),
      ...(options.marker === undefined
        ? []
        : [svg("path", { class: "marker", d: `M${x.at(options.marker)},${top}V${bottom}` })]),
      ...series.flatMap(({ label, values, colour, dashed }, index) => {
        const points = xs
          .slice(0, values.length)
          .map((at, i) => `${x.at(at).toFixed(1)},${y.at(values[i]).toFixed(1)}`);
        const end = { cx: x.at(xs[values.length - 1]), cy: y.at(lastOf(values)) };
        const d = `M${points.join("L")}`;
        return [
          svg("path", { class: dashed ? "line dashed" : "line", d, stroke: css(colour) }),
          svg("circle", { ...end, r: 2.5, fill: css(colour) }),
          svg(
            "text",
            { class: "name", x: end.cx + 7, y: labelYs[index] + 4, fill: css(colour) },
            label,
          ),
        ];
      }),
    );
  }
}

/** Move labels apart just enough that none overlap, and keep them above `bottom`. */
function spread(wanted: number[], bottom: number): number[] {
  const placed = [...wanted];
  const order = range(wanted.length).sort((a, b) => wanted[a] - wanted[b]);
  order.forEach((label, rank) => {
    const lowest = bottom - (order.length - 1 - rank) * LABEL_HEIGHT;
    const highest = rank ? placed[order[rank - 1]] + LABEL_HEIGHT : 0;
    placed[label] = Math.min(Math.max(wanted[label], highest), lowest);
  });
  return placed;
}
