// Square images of a function, one pixel a cell. The browser scales them up smoothly.

import { range } from "./dom";
import { rgb } from "./measure";

/** For one cell: which colour, and how strongly, from 0 (the paper) to 1. */
export type Shade = (cell: number) => [colour: string, strength: number];

export function paintCells(canvas: HTMLCanvasElement, side: number, shade: Shade): void {
  if (canvas.width !== side || canvas.height !== side) canvas.width = canvas.height = side;
  const image = new ImageData(side, side);
  for (let cell = 0; cell < side * side; cell++) {
    const [colour, strength] = shade(cell);
    image.data.set(rgb(colour), 4 * cell);
    image.data[4 * cell + 3] = 255 * strength;
  }
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}

/** Bytes with zero in the middle. */
export function signedShade(bytes: Uint8Array, strongest: number, hard = false): Shade {
  return (cell) => {
    const value = bytes[cell] / 127.5 - 1;
    return [value < 0 ? "negative" : "positive", strongest * (hard ? 1 : Math.abs(value))];
  };
}

/** Bytes [cell, class] of probabilities: the leading class, as strong as its lead. */
export function classShade(
  bytes: Uint8Array,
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
