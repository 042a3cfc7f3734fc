import { attentionArrows, onCircle } from "../charts/attention";
import { css, signColour } from "../charts/colours";
import { Curve } from "../charts/curve";
import { button, html, part, pool, range, set, write } from "../charts/dom";
import { fixed, number, share } from "../charts/format";
import { type EdgeMark, GraphChart } from "../charts/graph";
import { rove } from "../charts/keys";
import { Table } from "../charts/table";
import type { Draw, PanelHandle } from "../runtime/view";
import { Overview } from "./words/overview";

interface Scene {
  tokens: string[];
  overview: Uint8Array;
  overview_shape: number[];
}

interface Frame {
  query: number;
  key: number;
  row: Float32Array;
  first_shown: number;
  shown: Float32Array;
  query_vector: Float32Array;
  key_vector: Float32Array;
  products: Float32Array;
  dot: number;
  score: number;
  power: number;
  total: number;
  similarities: Record<string, Float32Array>;
}

interface Settings {
  layer: number;
  head: number;
  second: string;
  third: string;
}

function strip(values: Float32Array): HTMLElement {
  const largest = Math.max(...values.map(Math.abs));
  const cells = Array.from(values, (value) => {
    const cell = html("i", { title: fixed(value) });
    cell.style.background = css(signColour(value), Math.abs(value) / largest);
    return cell;
  });
  const label = Array.from(values, (value) => fixed(value, 1)).join(", ");
  return html("span", { class: "strip", role: "img", "aria-label": label }, ...cells);
}

/** The tokens as buttons, one of them pressed, and each shaded by its weight if there are any. */
function tokenRow(label: string, choose: (token: number) => void) {
  const element = html("div", { class: "chips tokens", role: "group", "aria-label": label });
  const refreshKeys = rove(element, "button");
  const draw = (tokens: string[], chosen: number, weights?: Float32Array) => {
    pool(element, tokens.length, (at) => button("", () => choose(at))).forEach((chip, at) => {
      write(chip, weights ? `${tokens[at]}\n${share(weights[at], 0)}` : tokens[at]);
      set(chip, { "aria-pressed": String(at === chosen) });
      if (weights) chip.style.background = css("model", 0.5 * Math.sqrt(weights[at]));
    });
    refreshKeys();
  };
  return { element, draw };
}

export default function view(root: HTMLElement, panel: PanelHandle): Draw<Scene, Frame, Settings> {
  let firstShown = 0;
  const queries = tokenRow("Query", (token) => panel.set({ query: String(token) }));
  const keys = tokenRow("Key", (token) => panel.set({ key: String(token) }));
  const overview = new Overview((layer, head) =>
    panel.set({ layer: String(layer), head: String(head) }),
  );
  const graph = new GraphChart("The sentence as a complete graph.", {
    click: (node) => panel.set({ query: String(firstShown + node) }),
  });
  const score = new Table("One score, step by step");
  const curve = new Curve();
  const [keysCaption, overviewCaption, graphCaption, scoreCaption, curveCaption] = range(5).map(
    () => html("span"),
  );
  const others = [html("p", { class: "note" }), html("p", { class: "note" })];
  const caution =
    "Attention weights show where vectors are mixed from, not why the model answers as it does. " +
    "They leave out the size of what is passed on, the path that skips attention, and all later layers.";
  root.append(
    part(12, "Choose the token that looks", queries.element),
    part(12, keysCaption, keys.element),
    part(6, graphCaption, graph.element),
    part(6, overviewCaption, overview.element, html("p", { class: "note" }, caution)),
    part(6, scoreCaption, score.element),
    part(6, curveCaption, curve.element, ...others),
  );

  return ({ scene, frame, settings }) => {
    const { tokens } = scene;
    const [query, key] = [`“${tokens[frame.query]}”`, `“${tokens[frame.key]}”`];
    queries.draw(tokens, frame.query);
    keys.draw(tokens, frame.key, frame.row);
    write(keysCaption, `Where ${query} looks. Choose one to open its score.`);
    overview.draw(scene.overview, scene.overview_shape, settings.layer, settings.head);
    write(
      overviewCaption,
      `Layers run down and heads across. This is layer ${settings.layer}, head ${settings.head}.`,
    );

    firstShown = frame.first_shown;
    const count = Math.sqrt(frame.shown.length);
    const nodes = range(count);
    const receiver = frame.query - firstShown;
    const weights = frame.shown.subarray(receiver * count);
    const pairs = nodes.flatMap((to) =>
      range(to).map((from): EdgeMark => {
        const weight = Math.max(frame.shown[to * count + from], frame.shown[from * count + to]);
        return { from, to, width: 0.4 + 3 * weight, opacity: 0.45 };
      }),
    );
    graph.draw(
      nodes.map((node) => ({
        ...onCircle(node, count),
        note: tokens[firstShown + node],
        title: tokens[firstShown + node],
        fill: css(node === receiver ? "model" : "wash"),
      })),
      [
        ...pairs,
        ...attentionArrows(
          receiver,
          nodes,
          weights,
          (from) => from !== receiver && weights[from] >= 0.1,
        ),
      ],
      { radius: 7, aspect: 1, tallest: 400, margin: 68, notesOutward: true },
    );
    write(
      graphCaption,
      count < tokens.length
        ? `The ${count} tokens around ${query}, as a graph`
        : "The sentence as a complete graph",
    );

    write(scoreCaption, `From ${query} to ${key}, step by step`);
    score.draw(
      ["Step", "Value"],
      [
        [`Query q of ${query}`, strip(frame.query_vector)],
        [`Key k of ${key}`, strip(frame.key_vector)],
        ["Their products", strip(frame.products)],
        ["Add them: q · k", fixed(frame.dot)],
        [`Scale: divide by √${frame.products.length}`, fixed(frame.score)],
        ["Raise e to that", number(frame.power)],
        ["The sum of that over all keys", number(frame.total)],
      ],
      [["Softmax: its share of the sum", share(frame.row[frame.key])]],
    );

    const names = ["second", "third"] as const;
    const series = names
      .map((label, at) => ({
        label,
        values: frame.similarities[label],
        colour: at ? "reference" : "wrong",
      }))
      .filter(({ values }) => values);
    curve.element.hidden = !series.length;
    write(curveCaption, `How alike ${query} is here and in two other sentences (cosine)`);
    if (series.length)
      curve.draw({ x: range(series[0].values.length), series, xLabel: "layers", yRange: [0.5, 1] });
    names.forEach((name, at) => {
      const absent = frame.similarities[name]
        ? ""
        : ` It has no ${query}; change it under More settings.`;
      write(others[at], `The ${name}: “${settings[name]}”${absent}`);
    });
  };
}
