// A scatter plot, with axes if they have labels.

import { ticks } from "d3-array";
import type { Points } from "../runtime/types";
import type { PanelHandle, View } from "../runtime/view";
import { Cloud } from "./cloud";
import { html, svg } from "./dom";
import { number } from "./format";

const THINNEST = 0.3; // without axes, a thin cloud is stretched only so far that it still looks thin

function extents({ positions, x_label, y_label, diagonal }: Points): number[][] {
  const ends = [0, 1].map(() => [Infinity, -Infinity]);
  positions.forEach((value, at) => {
    const end = ends[diagonal ? 0 : at % 2];
    if (value < end[0]) end[0] = value;
    if (value > end[1]) end[1] = value;
  });
  const found = [ends[0], ends[diagonal ? 0 : 1]].map((end) => (end[0] > end[1] ? [0, 1] : end));
  const least = x_label || y_label ? 0 : THINNEST * Math.max(...found.map(([a, b]) => b - a));
  return found.map(([low, high]) => {
    const half = (Math.max(high - low, least) || 1) / 2;
    return [(low + high) / 2 - half, (low + high) / 2 + half];
  });
}

export function points(panel: PanelHandle): View<Points> {
  let chart: Points;
  const cloud = new Cloud("A scatter plot.", (at) => panel.send(chart.on_click, at));
  const axes = svg("svg", { class: "axes", "aria-hidden": true });
  const element = html("div", {}, cloud.element);
  cloud.element.append(axes);

  function draw(next: Points): void {
    chart = next;
    const { x_label, y_label, diagonal } = chart;
    const [[left, right], [low, high]] = extents(chart);
    const across = (x: number) => (x - left) / (right - left);
    const down = (y: number) => (high - y) / (high - low);
    const positions = chart.positions.map((value, at) => (at % 2 ? down(value) : across(value)));
    element.classList.toggle("with-axes", Boolean(x_label || y_label));
    cloud.draw({ ...chart, positions, edges: [], selected: chart.selected ?? undefined });
    const at = (x: number, y: number) => cloud.place([x, y], 0);
    const text = (words: string, [x, y]: number[], dx: number, dy: number, anchor = "middle") =>
      svg("text", { x: x + dx, y: y + dy, "text-anchor": anchor }, words);
    const labels = () => [
      ...ticks(left, right, 4).map((x) => text(number(x, 5), at(across(x), 1), 0, 25)),
      ...ticks(low, high, 4).map((y) => text(number(y, 5), at(0, down(y)), -14, 4, "end")),
      text(x_label, at(0.5, 1), 0, 40),
      text(y_label, at(0, 0), -10, -15, "start"),
    ];
    axes.replaceChildren(
      ...(diagonal ? [svg("path", { class: "marker", d: `M${at(0, 1)}L${at(1, 0)}` })] : []),
      ...(x_label || y_label ? labels() : []),
    );
  }
  return { element, draw };
}
