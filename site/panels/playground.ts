import { Bars } from "../charts/bars";
import { Curve } from "../charts/curve";
import { button, html, part, write } from "../charts/dom";
import { number } from "../charts/format";
import { Modes } from "../charts/modes";
import type { Draw, PanelHandle } from "../runtime/view";
import { Network } from "./playground/network";
import { Surface } from "./playground/surface";
import { type Frame, type Neuron, nameOf, type Scene, type Settings } from "./playground/types";
import { WeightEditor } from "./playground/weights";

const PENS = { blue: "Blue", orange: "Orange", green: "Green" };

export default function view(root: HTMLElement, panel: PanelHandle): Draw<Scene, Frame, Settings> {
  let hovered: Neuron | undefined;
  let selected: Neuron | undefined;
  let focusSource: number | undefined;
  let extent = 1;

  const setHidden = (change: (sizes: number[]) => number[]) =>
    panel.set({ hidden: change(panel.items("hidden").map(Number)).filter(Boolean).join(",") });
  const network = new Network({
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
    resize: (layer, by) => setHidden((sizes) => sizes.with(layer, sizes[layer] + by)),
  });
  const layerButtons = html(
    "div",
    { class: "tools" },
    button("Add a layer", () => setHidden((sizes) => [...sizes, sizes.at(-1) ?? 4])),
    button("Remove a layer", () => setHidden((sizes) => sizes.slice(0, -1))),
  );
  const editor = new WeightEditor((source, value) => {
    if (selected) panel.act("set_weight", selected.layer - 1, source, selected.index, value);
  });

  const pen = new Modes("Draw in", PENS);
  const surface = new Surface((x, y) => {
    if (panel.text("dataset") !== "drawn") return;
    const point = [2 * x - 1, 1 - 2 * y].map((at) => (at * extent).toFixed(1)).join(":");
    panel.set({ [pen.value]: [...panel.items(pen.value), point].join(",") });
  });
  const penTools = html(
    "div",
    { class: "tools" },
    pen.element,
    button("Undo", () => panel.set({ [pen.value]: panel.items(pen.value).slice(0, -1).join(",") })),
    button("Clear", () => panel.set({ blue: "", orange: "", green: "" })),
  );
  const surfaceCaption = html("span");
  const curve = new Curve();
  const gradients = new Bars();
  root.append(
    part(
      7,
      "Each neuron's map. Orange is positive and blue negative, for weights too.",
      network.element,
      layerButtons,
      editor.element,
    ),
    part(5, surfaceCaption, surface.element, penTools),
    part(7, "Loss", curve.element),
    part(5, "Size of the gradient, by layer", gradients.element),
  );

  return ({ scene, frame, settings }) => {
    const existing = (neuron?: Neuron) =>
      neuron && neuron.index < scene.sizes[neuron.layer] ? neuron : undefined;
    [hovered, selected, extent] = [existing(hovered), existing(selected), scene.extent];
    network.draw(scene, frame, selected);
    editor.draw(scene, frame, selected);
    if (focusSource !== undefined) editor.focus(focusSource);
    focusSource = undefined;

    surface.draw(scene, frame, settings, hovered);
    penTools.hidden = settings.dataset !== "drawn";
    write(
      surfaceCaption,
      hovered
        ? `The map of ${nameOf(scene, hovered)}`
        : "The network's answer. Test points have a ring.",
    );

    const { epoch, train_loss, test_loss } = frame.curves;
    const series =
      train_loss && test_loss
        ? [
            { label: "training", values: train_loss, colour: "baseline" },
            { label: "test", values: test_loss, colour: "model" },
          ]
        : [];
    curve.draw({
      x: epoch,
      series,
      xLabel: "epoch",
      xRange: [0, settings.epochs],
      yRange: [0.1, 1],
      logY: true,
    });
    const last = frame.gradients.length - 1;
    gradients.draw(
      frame.gradients.map((value, layer) => ({
        label: layer === last ? "output" : `layer ${layer + 1}`,
        value,
        text: number(value, 2),
        colour: "model",
      })),
    );
  };
}
