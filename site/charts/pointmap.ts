// A square of points that the reader can add to, drag and remove. Edits go to the `points` setting.

import type { PanelHandle } from "../runtime/view";
import { button, html, rows } from "./dom";
import { type EdgeMark, GraphChart, type NodeMark } from "./graph";
import { Modes } from "./modes";
import { roomiestPlace } from "./room";

type Mark = Omit<NodeMark, "x" | "y">;

export class PointMap {
  readonly element: HTMLElement;
  private readonly chart: GraphChart;
  private drawn: number[][] = [];
  private limits = [0, 0];

  constructor(
    label: string,
    private readonly panel: PanelHandle,
  ) {
    const mode = new Modes("Click to", { add: "Add", remove: "Remove" });
    this.chart = new GraphChart(label, {
      move: (point, x, y) => this.save(this.current().with(point, [x, y])),
      click: (point) => mode.value === "remove" && this.save(this.current().toSpliced(point, 1)),
      clickEmpty: (x, y) => mode.value === "add" && this.save([...this.current(), [x, y]]),
    });
    const addOne = button("Add one", () =>
      this.save([...this.current(), roomiestPlace(this.current())]),
    );
    this.element = html(
      "div",
      { class: "pointmap" },
      this.chart.element,
      html("div", { class: "tools" }, mode.element, addOne),
    );
  }

  /** `limits` are the fewest and the most points allowed. */
  draw(
    points: Float32Array,
    limits: number[],
    mark: (point: number) => Mark,
    edges: EdgeMark[],
  ): void {
    [this.drawn, this.limits] = [rows(points, 2), limits];
    const count = this.drawn.length;
    const nodes = this.drawn.map(([x, y], point) => ({
      x,
      y: 1 - y,
      text: count <= 20 ? String(point) : "",
      ...mark(point),
    }));
    const radius = count <= 20 ? 10 : count <= 100 ? 4.5 : 2.8;
    this.chart.draw(nodes, edges, { radius, aspect: 1, tallest: 470, margin: 20 });
  }

  /** As the chart counts: down from the top. Edits that Python has not yet answered are included. */
  private current(): number[][] {
    const edited = this.panel
      .items("points")
      .map((point) => point.split(":").map((at) => Number(at) / 100));
    return (edited.length ? edited : this.drawn).map(([x, y]) => [x, 1 - y]);
  }

  private save(points: number[][]): void {
    if (points.length < this.limits[0] || points.length > this.limits[1]) return;
    const write = (at: number) => Number((100 * at).toFixed(1));
    this.panel.set({ points: points.map(([x, y]) => `${write(x)}:${write(1 - y)}`).join(",") });
  }
}

/** The edges along a path of points. */
export function along(
  path: ArrayLike<number>,
  look: Partial<EdgeMark>,
  closed = false,
): EdgeMark[] {
  const stops = Array.from(path);
  const edges = stops.map((from, at) => ({ from, to: stops[(at + 1) % stops.length], ...look }));
  return (closed ? edges : edges.slice(0, -1)).filter(({ from, to }) => from !== to);
}
