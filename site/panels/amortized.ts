import { Curve } from "../charts/curve";
import { button, html, part, pool, range, set, write } from "../charts/dom";
import { fixed, share } from "../charts/format";
import type { Draw, PanelHandle } from "../runtime/view";
import { Landscape, type Problem } from "./amortized/landscape";

interface Scene {
  dimensions: number;
  map_rows: number;
  from_scratch: Float32Array;
}

interface Frame extends Problem {
  minimum_value: number;
  prediction_value: number;
  each: Float32Array;
  refined: Float32Array;
  curves: Record<string, Float32Array>;
}

interface Settings {
  space: string;
  problem: number;
  epochs: number;
}

export default function view(root: HTMLElement, panel: PanelHandle): Draw<Scene, Frame, Settings> {
  const landscape = new Landscape(panel);
  const [learning, racing] = [new Curve(), new Curve()];
  const [caption, values] = [html("span"), html("p", { class: "note" })];
  const problems = html("div", {
    class: "chips tokens",
    role: "group",
    "aria-label": "Unseen problems",
  });
  root.append(
    part(6, caption, landscape.element, values),
    html(
      "div",
      { class: "stack wide" },
      part(6, "Gap closed by one pass of the network", learning.element),
      part(6, "Gap closed by searching. A random guess closes none.", racing.element),
    ),
    part(12, "Unseen problems, and the gap that the network closes on each", problems),
  );

  return ({ scene, frame, settings }) => {
    landscape.draw(
      frame,
      scene.dimensions,
      scene.map_rows,
      `${settings.space} ${settings.problem}`,
    );
    const height = scene.dimensions === 2 ? "The band's thickness" : "The depth of colour";
    write(caption, `Unseen problem ${settings.problem}. ${height} is f.`);
    write(
      values,
      `f is ${fixed(frame.prediction_value, 3)} at the prediction, and ${fixed(frame.minimum_value, 3)} at the true minimum. Anchors 1 to 4 have α = ${Array.from(frame.offsets, (offset) => fixed(offset)).join(", ")}.`,
    );
    pool(problems, frame.each.length, (at) =>
      button("", () => panel.set({ problem: String(at + 1) })),
    ).forEach((chip, at) => {
      write(chip, `No. ${at + 1}\n${share(frame.each[at], 0)}`);
      set(chip, { "aria-pressed": String(at + 1 === settings.problem) });
    });

    const axes = {
      yRange: [0, 1] as [number, number],
      format: (value: number) => share(value, 0),
      height: 185,
    };
    const { epoch, gap_closed, train_gap_closed } = frame.curves;
    learning.draw({
      ...axes,
      x: epoch,
      series: [
        ...(train_gap_closed
          ? [{ label: "training set", values: train_gap_closed, colour: "baseline" }]
          : []),
        { label: "unseen", values: gap_closed, colour: "model" },
      ],
      xLabel: "step",
      xRange: [0, settings.epochs],
    });
    const evaluations = range(15);
    racing.draw({
      ...axes,
      x: evaluations,
      series: [
        { label: "from scratch", values: scene.from_scratch.slice(0, 15), colour: "reference" },
        { label: "from prediction", values: frame.refined, colour: "model" },
      ],
      xLabel: "gradient steps and restarts",
    });
  };
}
