// Every head's attention at a glance: a row for each layer, and a small matrix for each head.

import { button, html, pool, set } from "../../charts/dom";
import { paintCells } from "../../charts/heatmap";
import { rove } from "../../charts/keys";
import { paint } from "../../charts/measure";

export class Overview {
  readonly element = html("div", { class: "overview", role: "group", "aria-label": "Heads" });
  private heads = 1;
  private painted: unknown[] = [];
  private readonly refreshKeys = rove(this.element, "button", () => this.heads);

  /** Layers and heads count from 1. */
  constructor(private readonly choose: (layer: number, head: number) => void) {}

  draw(weights: Uint8Array, [layers, heads, side]: number[], layer: number, head: number): void {
    this.heads = heads;
    const tiles = pool(this.element, layers * heads, (at) => {
      const place = [Math.floor(at / heads) + 1, (at % heads) + 1] as const;
      const name = `Layer ${place[0]}, head ${place[1]}`;
      const tile = button("", () => this.choose(...place), { "aria-label": name, title: name });
      tile.append(html("canvas"));
      return tile;
    });
    const wanted = [weights, paint("model")];
    const isNew = wanted.some((part, index) => part !== this.painted[index]);
    this.painted = wanted;
    tiles.forEach((tile, at) => {
      set(tile, { "aria-pressed": String(at === (layer - 1) * heads + head - 1) });
      const canvas = tile.firstElementChild as HTMLCanvasElement;
      if (isNew)
        paintCells(canvas, side, (cell) => ["model", weights[at * side * side + cell] / 255]);
    });
    this.refreshKeys();
  }
}
