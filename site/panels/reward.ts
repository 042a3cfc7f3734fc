import { Bars } from "../charts/bars";
import { Curve, type Series } from "../charts/curve";
import { button, html, part, write } from "../charts/dom";
import { fixed, share } from "../charts/format";
import { paintCells, signedShade } from "../charts/heatmap";
import { Sliders } from "../charts/sliders";
import type { Draw, PanelHandle } from "../runtime/view";

/** The exact best policy at each strength of optimisation. */
interface Scene {
  pressure: Float32Array;
  reward: Float32Array;
  quality: Float32Array;
}

/** Each experiment sends its own few of these. */
interface Frame {
  features?: string[];
  weights?: Float32Array;
  curves?: Record<string, Float32Array>;
  question?: string;
  replies?: string[];
  likes?: Uint8Array;
  scores?: Uint8Array;
  top?: Record<"verbosity" | "quality" | "rlhf" | "dpo", Float32Array>;
}

interface Settings {
  experiment: string;
  taste: number[];
  beta: number;
  epochs: number;
}

const CURVES: Record<string, Omit<Series, "values">> = {
  ceiling: { label: "ceiling", colour: "reference", dashed: true },
  popularity_accuracy: { label: "popularity", colour: "baseline", dashed: true },
  longer_accuracy: { label: "longer wins", colour: "baseline", dashed: true },
  test_accuracy: { label: "learned", colour: "model" },
  policy_distance: { label: "difference", colour: "model" },
};
const WEIGHT_CAPTIONS: Record<string, string> = {
  taste: "Learned weights. The ticks are the hidden taste.",
  you: "Your taste, as estimated so far",
  real: "Learned weights, for features scaled to one spread",
};

export default function view(root: HTMLElement, panel: PanelHandle): Draw<Scene, Frame, Settings> {
  const retrain = () => {
    if (!root.closest("[data-state=running]")) panel.act("run");
  };
  const taste = new Sliders(panel, "taste", { min: -3, max: 3, step: 0.1 }, retrain);
  const [weights, top] = [new Bars(), new Bars()];
  const [learning, sweep] = [new Curve(), new Curve()];
  const [weightsCaption, learningCaption, question] = [html("span"), html("span"), html("span")];
  const setChoices = (choices: string[]) => panel.set({ choices: choices.join(",") });
  const replies = ["1", "2"].map((side) =>
    button("", () => setChoices([...panel.items("choices"), side]), { class: "reply" }),
  );
  const undo = html(
    "div",
    { class: "tools" },
    button("Undo", () => setChoices(panel.items("choices").slice(0, -1))),
    button("Start again", () => setChoices([])),
  );
  const [likes, scores] = ["The likes", "The scores"].map((label) =>
    html("canvas", { role: "img", "aria-label": label }),
  );
  const squares = html("div", { class: "squares" }, likes, scores);
  const parts = {
    judging: part(6, question, ...replies, undo),
    sweep: part(6, "The best policy at each β, against the reference", sweep.element),
    top: part(
      6,
      "The best-rewarded replies. Bars are RLHF's probabilities, and ticks DPO's.",
      top.element,
    ),
    taste: part(6, "The labellers' hidden taste", taste.element),
    weights: part(6, weightsCaption, weights.element),
    squares: part(6, "Users down, items across: the known likes, and the learned scores", squares),
    learning: part(6, learningCaption, learning.element),
  };
  root.append(...Object.values(parts));

  return ({ scene, frame, settings }) => {
    const { features = [], curves } = frame;
    const experiment = curves?.longer_accuracy ? "real" : settings.experiment;
    const present = {
      judging: frame.replies,
      sweep: frame.top,
      top: frame.top,
      taste: experiment === "taste" || experiment === "policy",
      weights: frame.weights,
      squares: frame.likes,
      learning: curves,
    };
    for (const [name, element] of Object.entries(parts))
      element.hidden = !present[name as keyof typeof parts];

    if (present.taste) taste.draw(features.map((name) => ({ name })));
    if (frame.weights) {
      const marks = experiment === "taste" ? settings.taste : [];
      const reach = Math.max(0.5, ...[...frame.weights, ...marks].map(Math.abs)) * 1.1;
      const bar = (value: number, at: number) => ({
        label: features[at],
        value,
        text: fixed(value),
        colour: "model",
        mark: marks[at],
      });
      weights.draw(Array.from(frame.weights, bar), reach, -reach);
      write(weightsCaption, WEIGHT_CAPTIONS[experiment]);
    }
    replies.forEach((reply, side) => {
      reply.hidden = !frame.replies?.length;
      write(reply, frame.replies?.[side] ?? "");
    });
    write(
      question,
      frame.replies?.length
        ? `Which reply is better? “${frame.question}”`
        : "That was the last pair.",
    );
    if (frame.likes && frame.scores) {
      const [known, side] = [frame.likes, Math.sqrt(frame.likes.length)];
      paintCells(likes, side, (cell) => ["ink", known[cell]]);
      paintCells(scores, side, signedShade(frame.scores, 1));
    }
    if (frame.top) {
      const { verbosity, quality, rlhf, dpo } = frame.top;
      const bar = (value: number, at: number) => ({
        label: `verbosity ${fixed(verbosity[at], 1)}, quality ${fixed(quality[at], 1)}`,
        value,
        text: share(value),
        colour: quality[at] < 0 ? "wrong" : "model",
        mark: dpo[at],
      });
      top.draw(Array.from(rlhf, bar), 1.1 * Math.max(...rlhf, ...dpo));
      sweep.draw({
        x: scene.pressure,
        series: [
          { label: "learned reward", values: scene.reward, colour: "model" },
          { label: "true quality", values: scene.quality, colour: "reference" },
        ],
        xLabel: "1 / β: how hard the reward is pursued",
        logX: true,
        marker: 1 / settings.beta,
        height: 220,
      });
    }
    if (!curves) return;
    write(
      learningCaption,
      frame.top ? "The share of probability on which RLHF and DPO differ" : "Held-out pairs right",
    );
    learning.draw({
      x: curves.epoch,
      series: Object.keys(CURVES)
        .filter((name) => name in curves)
        .map((name) => ({ ...CURVES[name], values: curves[name] })),
      xLabel: "step",
      xRange: [0, settings.epochs],
      yRange: frame.top ? [0, 0.1] : [0.5, 1],
      format: (value) => share(value, 0),
    });
  };
}
