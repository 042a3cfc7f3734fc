// Thousands of points and edges on canvas, with zoom.

import { groupColour } from "./colours";
import { button, html, range } from "./dom";
import { ARROWS } from "./keys";
import { drawMarks, type Marks, stampMarks } from "./marks";
import { freshCanvas, paint, pointerIn, widthOf } from "./measure";
import type { Zoomer } from "./zoom";

export interface CloudData {
  /** x and y for each point, from 0 to 1. */
  positions: ArrayLike<number>;
  /** They are redrawn only when their arrays or the zoom change. */
  edges: { pairs: ArrayLike<number> }[];
  /** For each point, its place in `colours`, or −1 for grey. */
  groups: ArrayLike<number>;
  colours: string[];
  squares: ArrayLike<number>;
  selected?: number;
  neighbours?: number[];
  aspect: number;
}

const MARGIN = 10;
const ENDS_A_FRAME = 12_000; // more edges than this would hold up the page

export class Cloud {
  private readonly edgeCanvas = html("canvas");
  private readonly canvas = html("canvas", { role: "img" });
  readonly element = html("div", { class: "chart cloud" }, this.edgeCanvas, this.canvas);
  private data?: CloudData;
  private view = { k: 1, x: 0, y: 0 };
  private size = { width: 1, height: 1 };
  private drawnEdges: unknown[] = [];
  private graph = "";
  private zoomer?: Promise<Zoomer>;

  constructor(
    label: string,
    pick: (point: number) => void,
    private readonly zoomable = false,
  ) {
    this.canvas.ariaLabel = label;
    this.canvas.addEventListener("click", (event) => {
      const point = this.nearest(...pointerIn(this.canvas, event));
      if (point !== undefined) pick(point);
    });
    if (!zoomable) return;
    this.canvas.tabIndex = 0;
    this.canvas.addEventListener("keydown", (event) => {
      const arrow = ARROWS[event.key];
      if (!arrow) return;
      event.preventDefault();
      this.zoomer?.then((zoomer) => zoomer.pan(-40 * arrow[0], -40 * arrow[1]));
    });
    const zoomButton = (text: string, name: string, factor: number) =>
      button(text, () => this.zoomer?.then((zoomer) => zoomer.scale(factor)), {
        "aria-label": name,
      });
    this.element.append(
      html(
        "div",
        { class: "zoom" },
        zoomButton("+", "Zoom in", 2),
        zoomButton("−", "Zoom out", 0.5),
      ),
    );
  }

  draw(data: CloudData): void {
    this.data = data;
    const count = data.positions.length / 2;
    const graph = String([
      count,
      data.edges.map(({ pairs }) => [pairs.length, pairs[1], pairs[pairs.length - 2]]),
    ]);
    if (graph !== this.graph && this.view.k > 1) this.zoomer?.then((zoomer) => zoomer.reset());
    this.graph = graph;
    // The zoom library is loaded when first needed, to keep the first figure light.
    if (this.zoomable) {
      this.zoomer ??= import("./zoom").then(({ zoomer }) =>
        zoomer(this.canvas, (view) => {
          this.view = view;
          if (this.data) this.draw(this.data);
        }),
      );
    }
    const width = widthOf(this.element);
    const height = Math.min(width * data.aspect, 460);
    this.size = { width, height };
    this.element.style.height = `${height}px`;
    this.drawEdges(data);

    const context = freshCanvas(this.canvas, width, height);
    const isSquare = (point: number) => Boolean(data.squares[point]);
    const radius = Math.min(Math.max(width / Math.sqrt(count) / 5, 1.5) * this.view.k ** 0.45, 6);
    const points = range(count);
    const marksOf = (some: number[], size: number, outlined: boolean): Marks => ({
      points: some,
      size,
      outlined,
      isSquare,
      place: (point) => this.place(data.positions, point),
      fill: (point) => groupColour(data.colours, data.groups[point]) ?? "edge",
    });
    stampMarks(context, [
      marksOf(
        points.filter((point) => !isSquare(point)),
        radius,
        false,
      ),
      marksOf(points.filter(isSquare), radius + 0.6, true),
    ]);

    const { selected, neighbours = [] } = data;
    if (selected === undefined) return;
    context.strokeStyle = paint("ink");
    context.lineWidth = 1.3;
    this.strokeEdges(
      context,
      data,
      neighbours.flatMap((other) => [selected, other]),
    );
    drawMarks(context, marksOf(neighbours, Math.max(radius + 1, 3.5), true));
    drawMarks(context, marksOf([selected], Math.max(radius + 3, 6), true));
  }

  private drawEdges(data: CloudData): void {
    const { width, height } = this.size;
    const wanted = [
      this.view,
      width,
      paint("edge"),
      data.edges.length && data.positions,
      ...data.edges.map(({ pairs }) => pairs),
    ];
    if (wanted.every((part, index) => part === this.drawnEdges[index])) return;
    this.drawnEdges = wanted;
    const context = freshCanvas(this.edgeCanvas, width, height);
    context.strokeStyle = paint("edge", 0.55);
    context.lineWidth = 0.5;
    const layers = data.edges.map(({ pairs }) => pairs);
    const ends = layers.length === 1 ? layers[0] : layers.flatMap((pairs) => Array.from(pairs));
    const drawFrom = (start: number) => {
      if (this.drawnEdges !== wanted || start >= ends.length) return;
      this.strokeEdges(context, data, ends, start, Math.min(start + ENDS_A_FRAME, ends.length));
      requestAnimationFrame(() => drawFrom(start + ENDS_A_FRAME));
    };
    drawFrom(0);
  }

  private strokeEdges(
    context: CanvasRenderingContext2D,
    data: CloudData,
    ends: ArrayLike<number>,
    start = 0,
    stop = ends.length,
  ) {
    // Many short paths are drawn much faster than one long one.
    for (let at = start; at < stop; at += 2) {
      context.beginPath();
      context.moveTo(...this.place(data.positions, ends[at]));
      context.lineTo(...this.place(data.positions, ends[at + 1]));
      context.stroke();
    }
  }

  place(positions: ArrayLike<number>, point: number): [number, number] {
    const { k, x, y } = this.view;
    return [
      x + k * (MARGIN + positions[2 * point] * (this.size.width - 2 * MARGIN)),
      y + k * (MARGIN + positions[2 * point + 1] * (this.size.height - 2 * MARGIN)),
    ];
  }

  private nearest(x: number, y: number): number | undefined {
    let [best, reach]: [number | undefined, number] = [undefined, 24];
    for (let point = 0; this.data && 2 * point < this.data.positions.length; point++) {
      const [px, py] = this.place(this.data.positions, point);
      const distance = Math.hypot(px - x, py - y);
      if (distance < reach) [best, reach] = [point, distance];
    }
    return best;
  }
}
