// Dots and squares on a canvas.

import { paint } from "./measure";

export interface Marks {
  points: number[];
  size: number;
  outlined: boolean;
  place(point: number): [number, number];
  fill(point: number): string;
  isSquare(point: number): boolean;
}

type Context = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

export function drawMarks(context: Context, marks: Marks): void {
  const { size, outlined } = marks;
  context.strokeStyle = paint("ink");
  context.lineWidth = 1;
  for (const point of marks.points) {
    const [x, y] = marks.place(point);
    context.fillStyle = paint(marks.fill(point), outlined ? 1 : 0.85);
    context.beginPath();
    if (marks.isSquare(point)) context.rect(x - size, y - size, 2 * size, 2 * size);
    else context.arc(x, y, size, 0, 2 * Math.PI);
    context.fill();
    if (outlined) context.stroke();
  }
}

const pictures = new WeakMap<Context, ImageData>(); // fresh memory costs more than the drawing
const stamps = new Map<string, Pixels>();

function stampOf(marks: Marks, point: number, density: number): Pixels {
  const size = Math.round(4 * marks.size) / 4;
  const colours = [paint(marks.fill(point)), paint("ink")];
  const key = [colours, size, marks.outlined, marks.isSquare(point), density].join();
  let stamp = stamps.get(key);
  if (!stamp) {
    const side = 2 * Math.ceil((size + (marks.outlined ? 0.5 : 0)) * density);
    const context = new OffscreenCanvas(side, side).getContext("2d", {
      willReadFrequently: true,
    }) as Context;
    context.setTransform(density, 0, 0, density, side / 2, side / 2);
    drawMarks(context, { ...marks, size, points: [point], place: () => [0, 0] });
    stamp = wordsOf(context.getImageData(0, 0, side, side));
    stamps.set(key, stamp);
  }
  return stamp;
}

const wordsOf = ({ data, width, height }: ImageData) => ({
  words: new Int32Array(data.buffer),
  width,
  height,
});
type Pixels = ReturnType<typeof wordsOf>;

function press(stamp: Pixels, sheet: Pixels, left: number, top: number): void {
  const side = stamp.width;
  const width = sheet.width;
  const rows = Math.min(side, sheet.height - top);
  const columns = Math.min(side, width - left);
  for (let row = Math.max(0, -top); row < rows; row++) {
    for (let column = Math.max(0, -left); column < columns; column++) {
      const ink = stamp.words[row * side + column];
      const over = ink >>> 24;
      if (over === 0) continue;
      const to = (top + row) * width + left + column;
      const under = sheet.words[to];
      const alpha = over + (((under >>> 24) * (256 - over)) >> 8);
      const share = ((over << 8) / alpha) | 0;
      // Red and blue are mixed in one multiplication.
      const ends = Math.imul(ink & 0xff00ff, share) + Math.imul(under & 0xff00ff, 256 - share);
      const green = (ink & 0xff00) * share + (under & 0xff00) * (256 - share);
      sheet.words[to] = (alpha << 24) | ((ends >>> 8) & 0xff00ff) | ((green >> 8) & 0xff00);
    }
  }
}

/** Replace the canvas's picture. For thousands of marks, copying pixels is far faster than paths.
 * Within a layer, the marks must be all squares or all dots. */
export function stampMarks(context: CanvasRenderingContext2D, layers: Marks[]): void {
  const { width, height } = context.canvas;
  if (!width || !height) return;
  let picture = pictures.get(context);
  if (picture?.width !== width || picture.height !== height) picture = new ImageData(width, height);
  pictures.set(context, picture);
  picture.data.fill(0);
  const [sheet, density] = [wordsOf(picture), context.getTransform().a];
  for (const marks of layers) {
    const byFill: Record<string, Pixels> = {};
    for (const point of marks.points) {
      const fill = marks.fill(point);
      byFill[fill] ??= stampOf(marks, point, density);
      const [x, y] = marks.place(point);
      const half = byFill[fill].width / 2;
      press(
        byFill[fill],
        sheet,
        (Math.round(x * density) - half) | 0,
        (Math.round(y * density) - half) | 0,
      );
    }
  }
  context.putImageData(picture, 0, 0);
}
