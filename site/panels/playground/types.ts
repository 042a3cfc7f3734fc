export interface Scene {
  points: Float32Array;
  targets: Float32Array;
  is_test: Uint8Array;
  is_regression: boolean;
  extent: number;
  sizes: number[];
  input_labels: string[];
  surface_cells: number;
  map_cells: number;
}

export interface Frame {
  surface: Uint8Array;
  maps: Uint8Array[];
  dead: Uint8Array[];
  weights: Float32Array[];
  biases: Float32Array[];
  gradients: number[];
  curves: { epoch: Float32Array; train_loss?: Float32Array; test_loss?: Float32Array };
}

export interface Settings {
  dataset: string;
  epochs: number;
  show_test: boolean;
  discrete: boolean;
}

/** Layer 0 holds the inputs. */
export interface Neuron {
  layer: number;
  index: number;
}

export function mapOf(scene: Scene, frame: Frame, { layer, index }: Neuron): Uint8Array {
  const cells = scene.map_cells ** 2;
  return frame.maps[layer].subarray(index * cells, (index + 1) * cells);
}

export function nameOf(scene: Scene, { layer, index }: Neuron): string {
  if (layer === 0) return `input ${scene.input_labels[index]}`;
  if (layer < scene.sizes.length - 1) return `neuron ${index + 1} of layer ${layer}`;
  return scene.is_regression
    ? "the output"
    : `the ${["blue", "orange", "green"][index] ?? `class ${index + 1}`} score`;
}
