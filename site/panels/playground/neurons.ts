import type { Network, Typed } from "../../runtime/types";
import type { PanelHandle } from "../../runtime/view";

/** Layer 0 holds the inputs. */
export interface Neuron {
  layer: number;
  index: number;
}

interface NeuronMap {
  cells: Typed;
  side: number;
}

/** The map of the neuron that is pointed at, which the square shows in place of the answer. */
export const enlarged = new WeakMap<PanelHandle, (NeuronMap & { name: string }) | undefined>();

export function mapOf({ maps }: Network, { layer, index }: Neuron): NeuronMap {
  const side = maps[layer].shape[1];
  return { cells: maps[layer].subarray(index * side ** 2, (index + 1) * side ** 2), side };
}

export function nameOf({ maps, inputs, outputs }: Network, { layer, index }: Neuron): string {
  if (layer === 0) return `input ${inputs[index]}`;
  return layer < maps.length - 1 ? `neuron ${index + 1} of layer ${layer}` : outputs[index];
}
