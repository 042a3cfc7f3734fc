// The selected neuron's bias and incoming weights, as numbers that the reader can change.

import { html, pool, write } from "../../charts/dom";
import type { Network } from "../../runtime/types";
import { type Neuron, nameOf } from "./neurons";

export class WeightEditor {
  private readonly title = html("p", { class: "note" });
  private readonly fields = html("div", { class: "weights" });
  readonly element = html("div", {}, this.title, this.fields);
  private editing?: HTMLInputElement;

  /** `source` is −1 for the bias. */
  constructor(private readonly change: (source: number, value: number) => void) {}

  focus(source: number): void {
    this.fields.querySelectorAll("input")[source + 1]?.focus({ preventScroll: true });
  }

  draw(network: Network, neuron?: Neuron): void {
    if (!neuron?.layer) {
      write(
        this.title,
        "Point at a neuron to enlarge its map. Click it, or a line, to edit weights.",
      );
      this.fields.replaceChildren();
      return;
    }
    const { layer, index } = neuron;
    write(this.title, `The weights into ${nameOf(network, neuron)}:`);
    const [sources, targets] = network.weights[layer - 1].shape;
    const labels = pool(this.fields, sources + 1, (at) => this.makeField(at - 1));
    labels.forEach((label, at) => {
      const source = at - 1;
      const name = layer === 1 ? network.inputs[source] : `from ${at}`;
      const value = at
        ? network.weights[layer - 1][source * targets + index]
        : network.biases[layer - 1][index];
      write(label.children[0], at ? name : "bias");
      const input = label.children[1] as HTMLInputElement;
      if (input !== this.editing) input.value = value.toFixed(2);
    });
  }

  private makeField(source: number): HTMLLabelElement {
    const input = html("input", { type: "number", step: 0.1, min: -100, max: 100 });
    input.oninput = () => {
      this.editing = input;
    };
    input.onblur = () => {
      this.editing = undefined;
    };
    input.onchange = () => {
      this.editing = undefined;
      if (Number.isFinite(input.valueAsNumber)) this.change(source, input.valueAsNumber);
    };
    return html("label", {}, html("span"), input);
  }
}
