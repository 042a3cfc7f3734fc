// Images of a function, one pixel a cell. The browser scales them up smoothly.

import type { HeatMap, Typed } from "../runtime/types";
import type { View } from "../runtime/view";
import { html, range, set } from "./dom";
import { rgb } from "./measure";

/** For one cell: which colour, and how strongly, from 0 (the paper) to 1. */
export type Shade = (cell: number) => [colour: string, strength: number];

export function paintCells(
  canvas: HTMLCanvasElement,
  side: number,
  shade: Shade,
  down = side,
): void {
  if (canvas.width !== side || canvas.height !== down) [canvas.width, canvas.height] = [side, down];
  const image = new ImageData(side, down);
  for (let cell = 0; cell < side * down; cell++) {
    const [colour, strength] = shade(cell);
    image.data.set(rgb(colour), 4 * cell);
    image.data[4 * cell + 3] = 255 * strength;
  }
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}

export function heatMap(): View<HeatMap> {
  const canvas = html("canvas", { role: "img" });
  function draw({ values, colour, high, caption }: HeatMap): void {
    const [down, across] = values.shape;
    const top = high ?? (values as Float32Array).reduce((a, b) => Math.max(a, Math.abs(b) || 0), 0);
    const shade: Shade = (cell) => [
      values[cell] < 0 ? "negative" : colour,
      Math.abs(values[cell]) / top,
    ];
    set(canvas, { "aria-label": caption || "A heat map" });
    if (values.length) paintCells(canvas, across, shade, down);
  }
  return { element: html("div", { class: "heat-map" }, canvas), draw };
}

/** Bytes with zero in the middle. */
export function signedShade(bytes: Typed, strongest: number, hard = false): Shade {
  return (cell) => {
    const value = bytes[cell] / 127.5 - 1;
    return [value < 0 ? "negative" : "positive", strongest * (hard ? 1 : Math.abs(value))];
  };
}

/** Bytes [cell, class] of probabilities: the leading class, as strong as its lead. */
export function classShade(
  bytes: Typed,
  colours: string[],
  strongest: number,
  hard = false,
): Shade {
  const classes = range(colours.length);
  return (cell) => {
    let [best, first, second] = [0, 0, 0];
    for (const index of classes) {
      const value = bytes[cell * colours.length + index];
      if (value > first) [best, first, second] = [index, value, first];
      else if (value > second) second = value;
    }
    return [colours[best], strongest * (hard ? 1 : (first - second) / 255)];
  };
}
