// Every head's attention at a glance: a row for each layer, and a small matrix for each head.

import { button, html, pool, set } from "../charts/dom";
import { paintCells } from "../charts/heatmap";
import { rove } from "../charts/keys";
import { paint } from "../charts/measure";
import type { Heads } from "../runtime/types";
import type { PanelHandle, View, Views } from "../runtime/view";

function heads(panel: PanelHandle): View<Heads> {
  const element = html("div", { class: "overview", role: "group", "aria-label": "Heads" });
  let across = 1;
  let painted: unknown[] = [];
  const refreshKeys = rove(element, "button", () => across);

  function draw({ weights, layer, head, on_click }: Heads): void {
    const [layers, count, side] = weights.shape;
    across = count;
    const tiles = pool(element, layers * count, (at) => {
      const place = [Math.floor(at / count) + 1, (at % count) + 1];
      const name = `Layer ${place[0]}, head ${place[1]}`;
      const attributes = { "aria-label": name, title: name };
      const tile = button("", () => panel.send(on_click, ...place), attributes);
      tile.append(html("canvas"));
      return tile;
    });
    const wanted = [weights, paint("model")];
    const isNew = wanted.some((part, index) => part !== painted[index]);
    painted = wanted;
    tiles.forEach((tile, at) => {
      set(tile, { "aria-pressed": String(at === (layer - 1) * count + head - 1) });
      const canvas = tile.firstElementChild as HTMLCanvasElement;
      if (isNew)
        paintCells(canvas, side, (cell) => ["model", weights[at * side * side + cell] / 255]);
    });
    refreshKeys();
  }
  return { element, draw };
}

export default { Heads: heads } satisfies Views;
