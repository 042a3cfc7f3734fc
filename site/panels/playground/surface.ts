// The square of points, over the network's answer or one neuron's map. The reader can draw on it.

import { classColour, signColour } from "../../charts/colours";
import { html, range } from "../../charts/dom";
import { classShade, paintCells, signedShade } from "../../charts/heatmap";
import { ARROWS } from "../../charts/keys";
import { freshCanvas, paint, pointerIn, widthOf } from "../../charts/measure";
import { type Frame, mapOf, type Neuron, type Scene, type Settings } from "./types";

export class Surface {
  private readonly shading = html("canvas");
  private readonly dots = html("canvas", { role: "img" });
  private readonly cursor = html("div", { class: "cursor" });
  readonly element = html("div", { class: "chart surface" }, this.shading, this.dots, this.cursor);
  private drawnDots: unknown[] = [];

  /** `draw` takes a place in the square, from 0 to 1. */
  constructor(draw: (x: number, y: number) => void) {
    let last: [number, number] | undefined;
    const stroke = (event: PointerEvent) => {
      const [x, y] = pointerIn(this.dots, event).map((at) => at / widthOf(this.element));
      const inside = Math.min(x, y) > 0 && Math.max(x, y) < 1;
      if (!inside || !event.buttons || (last && Math.hypot(x - last[0], y - last[1]) < 0.04))
        return;
      last = [x, y];
      draw(x, y);
    };
    this.dots.addEventListener("pointerdown", (event) => {
      last = undefined;
      stroke(event);
    });
    this.dots.addEventListener("pointermove", stroke);

    let cursor = [0.5, 0.5];
    this.dots.addEventListener("keydown", (event) => {
      const arrow = ARROWS[event.key];
      if (arrow)
        cursor = cursor.map((at, axis) => Math.min(Math.max(at + arrow[axis] / 20, 0.05), 0.95));
      else if (event.key === "Enter" || event.key === " ") draw(cursor[0], cursor[1]);
      else return;
      event.preventDefault();
      [this.cursor.style.left, this.cursor.style.top] = cursor.map((at) => `${100 * at}%`);
    });
  }

  draw(scene: Scene, frame: Frame, settings: Settings, neuron?: Neuron): void {
    const colours = range(scene.sizes.at(-1) ?? 0).map(classColour);
    if (neuron) {
      paintCells(this.shading, scene.map_cells, signedShade(mapOf(scene, frame, neuron), 0.6));
    } else {
      const shade = scene.is_regression
        ? signedShade(frame.surface, 0.6, settings.discrete)
        : classShade(frame.surface, colours, 0.38, settings.discrete);
      paintCells(this.shading, scene.surface_cells, shade);
    }
    const width = widthOf(this.element);
    const wanted = [scene, settings.show_test, width, paint("ink")];
    if (wanted.every((part, index) => part === this.drawnDots[index])) return;
    this.drawnDots = wanted;
    const drawable = settings.dataset === "drawn";
    this.element.classList.toggle("drawable", drawable);
    this.dots.tabIndex = drawable ? 0 : -1;
    this.dots.ariaLabel = drawable
      ? "The drawing square. Arrow keys move the cursor, and Enter places a point."
      : "The points, over the network's answer at each place.";
    this.drawDots(scene, settings.show_test, width);
  }

  private drawDots(scene: Scene, showTest: boolean, width: number): void {
    const context = freshCanvas(this.dots, width, width);
    const radius = scene.targets.length > 800 ? 2.2 : 3.2;
    scene.targets.forEach((target, point) => {
      const isTest = scene.is_test[point];
      if (isTest && !showTest) return;
      const x = (width * (1 + scene.points[2 * point] / scene.extent)) / 2;
      const y = (width * (1 - scene.points[2 * point + 1] / scene.extent)) / 2;
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
      context.fillStyle = paint("paper");
      context.fill();
      context.fillStyle = scene.is_regression
        ? paint(signColour(target), Math.abs(target))
        : paint(classColour(target));
      context.fill();
      context.strokeStyle = paint(isTest ? "ink" : "paper");
      context.lineWidth = isTest ? 1.3 : 0.7;
      context.stroke();
    });
  }
}
