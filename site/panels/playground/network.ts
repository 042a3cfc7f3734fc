// The network itself: a map for each neuron, a line for each weight, and buttons to resize it.

import { signColour } from "../../charts/colours";
import { button, disable, html, pool, range, set, write } from "../../charts/dom";
import { paintCells, signedShade } from "../../charts/heatmap";
import { rove } from "../../charts/keys";
import { freshCanvas, paint, pointerIn, widthOf } from "../../charts/measure";
import type { Network } from "../../runtime/types";
import { mapOf, type Neuron, nameOf } from "./neurons";

interface Events {
  hover(neuron?: Neuron): void;
  /** With `source`, the reader clicked the line from that neuron of the layer before. */
  select(neuron: Neuron, source?: number): void;
  resize(hiddenLayer: number, change: number): void;
}

const HEADER = 62;
const LEFT = 30;
const SMALLEST_TILE = 24;
const MOST_LINES = 600; // beyond this, only the strongest weights are drawn

export class NetworkDrawing {
  private readonly lines = html("canvas", { "aria-hidden": true });
  private readonly headers = html("div");
  private readonly tiles = html("div", { role: "group", "aria-label": "Neurons" });
  readonly element = html("div", { class: "chart network" }, this.lines, this.headers, this.tiles);
  private readonly refreshKeys = rove(this.tiles, "button");
  private neurons: Neuron[] = [];
  private sizes: number[] = [];
  private box = { width: 1, height: 1, tile: 1, pitch: 1 };

  constructor(private readonly events: Events) {
    this.lines.addEventListener("click", (event) => this.pickLine(...pointerIn(this.lines, event)));
  }

  draw(network: Network, selected?: Neuron): void {
    const sizes = network.maps.map(({ shape }) => shape[0]);
    const width = widthOf(this.element);
    const tallest = Math.max(...sizes);
    const pitch = Math.max(
      Math.min(310 / tallest, 50, (width - LEFT) / sizes.length),
      SMALLEST_TILE + 1,
    );
    const height = HEADER + Math.max(pitch * tallest, width > 420 ? 310 : 0);
    this.box = { width, height, pitch, tile: Math.max(pitch * 0.84, SMALLEST_TILE) };
    this.sizes = sizes;
    this.neurons = sizes.flatMap((size, layer) => range(size).map((index) => ({ layer, index })));
    this.element.style.height = `${height}px`;
    this.drawHeaders(network.widest);
    this.drawLines(network, selected);

    const tiles = pool(this.tiles, this.neurons.length, (at) => this.makeTile(at));
    this.neurons.forEach((neuron, at) => {
      const { layer, index } = neuron;
      const [x, y] = this.centre(layer, index);
      const { tile } = this.box;
      const isDead = Boolean(network.dead[layer - 1]?.[index]);
      set(tiles[at], {
        style: `left:${x - tile / 2}px;top:${y - tile / 2}px;width:${tile}px;height:${tile}px`,
        class: isDead ? "neuron dead" : "neuron",
        "aria-label": nameOf(network, neuron) + (isDead ? ", dead" : ""),
        "aria-pressed": String(selected?.layer === layer && selected.index === index),
      });
      const [map, label] = tiles[at].children;
      const { cells, side } = mapOf(network, neuron);
      paintCells(map as HTMLCanvasElement, side, signedShade(cells, 1));
      write(label, layer === 0 ? network.inputs[index] : "");
    });
    this.refreshKeys();
  }

  private centre(layer: number, index: number): [number, number] {
    const { width, height, tile, pitch } = this.box;
    const x = LEFT + tile / 2 + (layer * (width - LEFT - tile - 6)) / (this.sizes.length - 1);
    return [x, (HEADER + height) / 2 + (index - (this.sizes[layer] - 1) / 2) * pitch];
  }

  private makeTile(at: number): HTMLButtonElement {
    const tile = button("", () => this.events.select(this.neurons[at]));
    tile.append(html("canvas"), html("span", { "aria-hidden": true }));
    tile.onpointerenter = tile.onfocus = () => this.events.hover(this.neurons[at]);
    tile.onpointerleave = tile.onblur = () => this.events.hover(undefined);
    return tile;
  }

  private drawHeaders(widest: number): void {
    const headers = pool(this.headers, this.sizes.length - 2, (layer) => {
      const change = (text: string, verb: string, by: number) =>
        button(text, () => this.events.resize(layer, by), {
          "aria-label": `${verb} layer ${layer + 1}`,
        });
      const less = change("−", "Remove a neuron from", -1);
      return html("div", { class: "layer" }, change("+", "Add a neuron to", 1), less);
    });
    headers.forEach((header, layer) => {
      disable(header.firstChild as HTMLButtonElement, this.sizes[layer + 1] >= widest);
      header.style.left = `${this.centre(layer + 1, 0)[0]}px`;
    });
  }

  private drawLines(network: Network, selected?: Neuron): void {
    const context = freshCanvas(this.lines, this.box.width, this.box.height);
    const sizes = Float32Array.from(
      network.weights.flatMap((layer) => [...layer]),
      Math.abs,
    ).sort();
    const weakest = sizes.at(-MOST_LINES) ?? 0;
    network.weights.forEach((weights, layer) => {
      weights.forEach((weight, at) => {
        const [source, target] = [
          Math.floor(at / this.sizes[layer + 1]),
          at % this.sizes[layer + 1],
        ];
        const chosen = selected?.layer === layer + 1 && selected.index === target;
        if (Math.abs(weight) < weakest && !chosen) return;
        const strength = Math.tanh(Math.abs(weight) / 2.5);
        const faded = selected?.layer && !chosen ? 0.25 : 1;
        context.strokeStyle = paint(signColour(weight), faded * (0.15 + 0.65 * strength));
        context.lineWidth = 0.5 + 2.8 * strength;
        const [from, to] = this.ends(layer, source, target);
        context.beginPath();
        context.moveTo(...from);
        context.lineTo(...to);
        context.stroke();
      });
    });
  }

  private ends(layer: number, source: number, target: number): [number, number][] {
    const [[x1, y1], [x2, y2]] = [this.centre(layer, source), this.centre(layer + 1, target)];
    return [
      [x1 + this.box.tile / 2, y1],
      [x2 - this.box.tile / 2, y2],
    ];
  }

  private pickLine(x: number, y: number): void {
    let best: [Neuron, number] | undefined;
    let reach = 8;
    for (const neuron of this.neurons) {
      for (const source of range(this.sizes[neuron.layer - 1] ?? 0)) {
        const [[x1, y1], [x2, y2]] = this.ends(neuron.layer - 1, source, neuron.index);
        const gap = Math.abs(y1 + ((y2 - y1) * (x - x1)) / (x2 - x1) - y);
        if (x > x1 && x < x2 && gap < reach) [best, reach] = [[neuron, source], gap];
      }
    }
    if (best) this.events.select(...best);
  }
}
