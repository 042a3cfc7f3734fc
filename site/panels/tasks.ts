import { Cloud } from "../charts/cloud";
import { classColour } from "../charts/colours";
import { Curve } from "../charts/curve";
import { html, part, range, write } from "../charts/dom";
import { number, share } from "../charts/format";
import { Matrix } from "../charts/matrix";
import type { Draw } from "../runtime/view";

interface Frame {
  target: string;
  class_names: string[];
  curves: Record<string, Float32Array>;
  confusion?: Int32Array;
  /** The true value and the prediction, both scaled from `range` to 0 to 1. */
  dots?: Float32Array;
  range?: number[];
  machine?: { truth: Float32Array; predicted: Float32Array; sensors: Record<string, Float32Array> };
}

const CURVES = [
  { name: "baseline", label: "trivial guess", colour: "baseline", dashed: true },
  { name: "row_split", label: "split by row", colour: "wrong" },
  { name: "test", label: "network", colour: "model" },
];
const DIAGONAL = Int32Array.of(0, 1);

export default function view(root: HTMLElement): Draw<unknown, Frame, { epochs: number }> {
  const [sensors, answers, learning] = [new Curve(), new Curve(), new Curve()];
  const confusion = new Matrix("True classes by predicted classes", {});
  const dots = new Cloud("Predictions against the truth.", () => {});
  const [answersCaption, learningCaption, testCaption] = range(3).map(() => html("span"));
  const machine = [
    part(6, "One unseen machine's readings, until it fails", sensors.element),
    part(6, answersCaption, answers.element),
  ];
  root.append(
    ...machine,
    part(7, learningCaption, learning.element),
    part(5, testCaption, confusion.element, dots.element),
  );

  return ({ frame, settings }) => {
    const isClasses = frame.class_names.length > 0;
    for (const element of machine) element.hidden = !frame.machine;
    if (frame.machine) {
      const { truth, predicted } = frame.machine;
      const days = { x: range(truth.length), xLabel: "day" };
      const readings = Object.entries(frame.machine.sensors).filter(
        ([name]) => !/[1-9]/.test(name),
      );
      sensors.draw({
        ...days,
        series: readings.map(([name, values], at) => ({
          label: name.split(" ")[0],
          values,
          colour: at ? classColour(at * 3 - 3) : "ink",
        })),
      });
      write(answersCaption, `Its target: ${frame.target}`);
      answers.draw({
        ...days,
        series: [
          { label: "true", values: truth, colour: "reference", dashed: true },
          { label: "predicted", values: predicted, colour: "model" },
        ],
      });
    }
    write(learningCaption, isClasses ? "Test accuracy" : "Test error (root mean square)");
    learning.draw({
      x: frame.curves.epoch,
      series: CURVES.filter(({ name }) => name in frame.curves).map((curve) => ({
        ...curve,
        values: frame.curves[curve.name],
      })),
      xLabel: "epoch",
      xRange: [0, settings.epochs],
      yRange: isClasses ? [1, 1] : [0, 0],
      format: isClasses ? (value) => share(value, 0) : number,
      height: 230,
    });

    confusion.element.hidden = !frame.confusion;
    dots.element.hidden = !frame.dots;
    if (frame.confusion) {
      const names = frame.class_names.map((name) => name.slice(0, 16));
      write(testCaption, "Test rows: the true class down, the predicted across");
      confusion.draw({
        rowNames: names,
        columnNames: names,
        values: frame.confusion,
        colour: "model",
        high: Math.max(...frame.confusion),
        format: String,
        title: (row, column, count) => `${names[row]}, predicted as ${names[column]}: ${count}`,
        largestCell: 70,
      });
    }
    if (frame.dots && frame.range) {
      write(
        testCaption,
        `Test rows: the truth across, the prediction up, from ${frame.range.map((end) => number(end)).join(" to ")}`,
      );
      // Two grey points at the corners carry the line on which predictions would be exact.
      const positions = [
        0,
        1,
        1,
        0,
        ...frame.dots.map((value, at) => (at % 2 ? 1 - value : value)),
      ];
      const groups = range(positions.length / 2).map((point) => (point < 2 ? -1 : 0));
      dots.draw({
        positions,
        edges: DIAGONAL,
        groups,
        colours: ["model"],
        isSquare: () => false,
        aspect: 0.6,
      });
    }
  };
}
