import { Bars } from "../charts/bars";
import { Cloud } from "../charts/cloud";
import { classColour, css } from "../charts/colours";
import { Curve } from "../charts/curve";
import { button, html, part, pool, range, rows, set, write } from "../charts/dom";
import { share } from "../charts/format";
import { GraphChart } from "../charts/graph";
import { Modes } from "../charts/modes";
import type { Draw, PanelHandle } from "../runtime/view";

interface Scene {
  positions: Float32Array;
  edges: Int32Array;
  labels: Int32Array;
  roles: Uint8Array;
  class_names: string[];
  model: string;
  is_karate: boolean;
}

interface Frame {
  probabilities: Uint8Array;
  predictions: Int32Array;
  embedding: Float32Array;
  curves: Record<string, Float32Array>;
}

interface Settings {
  epochs: number;
}

const LABELLED = 1;
const ROLES = ["An unused node", "A labelled node", "A validation node", "A test node"];
const MOST_NEIGHBOURS_LISTED = 24;

function neighboursOf(node: number, edges: Int32Array): number[] {
  const found: number[] = [];
  edges.forEach((end, at) => {
    if (end === node) found.push(edges[at ^ 1]);
  });
  return found.sort((a, b) => a - b);
}

export default function view(root: HTMLElement, panel: PanelHandle): Draw<Scene, Frame, Settings> {
  let selected = 2;
  const select = (node?: number) => {
    selected = node ?? selected;
    panel.redraw();
  };

  const mode = new Modes("Click to", { label: "Label", inspect: "Inspect" });
  const colouring = new Modes("Colour by", { prediction: "Prediction", truth: "True class" }, () =>
    panel.redraw(),
  );
  const smallGraph = new GraphChart("The karate club.", {
    hover: select,
    click(node) {
      select(node);
      if (mode.value === "label") panel.toggle("labelled", node);
    },
  });
  const largeGraph = new Cloud("The graph. Once zoomed in, arrow keys move it.", select, true);
  const embedding = new Cloud("Each node's embedding, in two dimensions.", select);
  const curve = new Curve();
  const probabilities = new Bars();
  const nodeInput = html("input", { type: "number", min: 0 });
  nodeInput.oninput = () =>
    nodeInput.value && nodeInput.validity.valid && select(nodeInput.valueAsNumber);
  const [graphCaption, verdict, more] = [html("span"), html("p", { class: "note" }), html("span")];
  const chips = html("span", { class: "chips" });
  root.append(
    part(
      7,
      graphCaption,
      smallGraph.element,
      largeGraph.element,
      html("div", { class: "tools" }, mode.element, colouring.element),
    ),
    part(5, "The embedding, coloured by true class", embedding.element),
    part(7, "Test accuracy, beside the baselines", curve.element),
    part(
      5,
      html("label", { class: "inline" }, "The prediction for node", nodeInput),
      verdict,
      probabilities.element,
      html("p", { class: "note" }, "Neighbours: ", chips, more),
    ),
  );

  return ({ scene, frame, settings }) => {
    const size = scene.labels.length;
    const classes = scene.class_names.length;
    const colours = range(classes).map(classColour);
    selected = Math.min(selected, size - 1);
    const neighbours = neighboursOf(selected, scene.edges);
    const isSquare = (node: number) => scene.roles[node] === LABELLED;
    const chance = (node: number, index: number) =>
      frame.probabilities[node * classes + index] / 255;
    const groups = colouring.value === "truth" ? scene.labels : frame.predictions;

    const isKarate = scene.is_karate;
    smallGraph.element.hidden = mode.element.hidden = !isKarate;
    largeGraph.element.hidden = isKarate;
    write(
      graphCaption,
      `Squares are labelled.${isKarate ? " A cross marks a wrong prediction." : " Click a node to inspect it."}`,
    );
    if (isKarate) {
      const nodes = rows(scene.positions, 2).map(([x, y], node) => {
        const wrong = frame.predictions[node] !== scene.labels[node];
        const lead = colouring.value === "truth" ? 1 : 2 * chance(node, groups[node]) - 1;
        return {
          x,
          y,
          text: String(node),
          note: wrong ? "✕" : "",
          title: `Member ${node}, predicted: ${scene.class_names[frame.predictions[node]]}${wrong ? ", wrongly" : ""}`,
          fill: css(colours[groups[node]], 0.08 + 0.55 * lead),
          square: isSquare(node),
          pressed: isSquare(node),
          halo: node === selected ? "model" : undefined,
        };
      });
      const edges = rows(scene.edges, 2).map(([from, to]) => ({
        from,
        to,
        ...([from, to].includes(selected) && { colour: "ink", width: 1.6 }),
      }));
      smallGraph.draw(nodes, edges, { radius: 11, aspect: 0.95, tallest: 380, margin: 24 });
    } else {
      const { positions, edges } = scene;
      largeGraph.draw({
        positions,
        edges,
        groups,
        colours,
        isSquare,
        selected,
        neighbours,
        aspect: 0.85,
      });
    }
    embedding.draw({
      positions: frame.embedding,
      groups: scene.labels,
      colours,
      isSquare,
      selected,
      aspect: 0.95,
    });

    const { curves } = frame;
    const builtIn = curves.built_in_accuracy;
    curve.draw({
      x: curves.epoch,
      series: [
        { label: "no graph", values: curves.no_graph_accuracy, colour: "baseline" },
        {
          label: "label propagation",
          values: curves.label_propagation_accuracy,
          colour: "reference",
          dashed: true,
        },
        ...(builtIn ? [{ label: scene.model, values: builtIn, colour: "blue" }] : []),
        { label: builtIn ? "yours" : scene.model, values: curves.test_accuracy, colour: "model" },
      ],
      xLabel: "epoch",
      xRange: [0, settings.epochs],
      yRange: [0, 1],
      format: (value) => share(value, 0),
      height: 200,
    });

    set(nodeInput, { max: size - 1 });
    if (document.activeElement !== nodeInput) nodeInput.value = String(selected);
    write(
      verdict,
      `${ROLES[scene.roles[selected]]}. True class: ${scene.class_names[scene.labels[selected]] ?? "unknown"}.`,
    );
    probabilities.draw(
      scene.class_names.map((label, index) => {
        const value = chance(selected, index);
        return { label, value, text: share(value, 0), colour: colours[index] };
      }),
      1,
    );
    const listed = neighbours.slice(0, MOST_NEIGHBOURS_LISTED);
    pool(chips, listed.length, (at) =>
      button("", () => select(Number(chips.children[at].textContent))),
    ).forEach((chip, at) => {
      write(chip, String(listed[at]));
      chip.style.background = css(colours[groups[listed[at]]], 0.4);
    });
    const unlisted = neighbours.length - listed.length;
    write(more, unlisted ? ` and ${unlisted} more` : neighbours.length ? "" : "none");
  };
}
