// The network and the square of points. Pointing at a neuron shows its map in the square.

import { html } from "../charts/dom";
import type { Network } from "../runtime/types";
import type { PanelHandle, View, Views } from "../runtime/view";
import { NetworkDrawing } from "./playground/network";
import { enlarged, mapOf, type Neuron, nameOf } from "./playground/neurons";
import { SurfaceView } from "./playground/surface";
import { WeightEditor } from "./playground/weights";

function network(panel: PanelHandle): View<Network> {
  let hovered: Neuron | undefined;
  let selected: Neuron | undefined;
  let focusSource: number | undefined;
  const drawing = new NetworkDrawing({
    hover(neuron) {
      hovered = neuron;
      panel.redraw();
    },
    select(neuron, source) {
      const again = selected?.layer === neuron.layer && selected.index === neuron.index;
      selected = again && source === undefined ? undefined : neuron;
      focusSource = source;
      panel.redraw();
    },
    resize: (layer, by) => panel.send({ method: "resize" }, layer, by),
  });
  const editor = new WeightEditor((source, value) => {
    if (selected)
      panel.send({ method: "set_weight" }, selected.layer - 1, source, selected.index, value);
  });

  function draw(chart: Network): void {
    const existing = (neuron?: Neuron) =>
      neuron && neuron.index < chart.maps[neuron.layer]?.shape[0] ? neuron : undefined;
    [hovered, selected] = [existing(hovered), existing(selected)];
    enlarged.set(panel, hovered && { name: nameOf(chart, hovered), ...mapOf(chart, hovered) });
    drawing.draw(chart, selected);
    editor.draw(chart, selected);
    if (focusSource !== undefined) editor.focus(focusSource);
    focusSource = undefined;
  }
  return { element: html("div", {}, drawing.element, editor.element), draw };
}

export default { Network: network, Surface: (panel) => new SurfaceView(panel) } satisfies Views;
