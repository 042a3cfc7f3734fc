import { css } from "../charts/colours";
import { Columns } from "../charts/columns";
import { Curve } from "../charts/curve";
import { html, part, write } from "../charts/dom";
import { share } from "../charts/format";
import { along, PointMap } from "../charts/pointmap";
import type { Draw, PanelHandle } from "../runtime/view";

interface Frame {
  points: Float32Array;
  limits: number[];
  pointers: number[];
  mistakes: boolean[];
  true_hull: number[];
  attention: Float32Array;
  curves: Record<string, Float32Array> | null;
}

export default function view(
  root: HTMLElement,
  panel: PanelHandle,
): Draw<unknown, Frame, { epochs: number }> {
  const map = new PointMap("The points, and the network's way round them.", panel);
  const bars = new Columns();
  const curve = new Curve();
  const barsCaption = html("span");
  const training = part(5, "Whole hulls right, of 200 unseen sets of 20 points", curve.element);
  root.append(
    part(
      7,
      "The true hull is dashed. Colour is attention, and a cross marks a wrong pointer.",
      map.element,
    ),
    html("div", { class: "stack" }, part(5, barsCaption, bars.element), training),
  );
  for (const action of ["back", "forward", "finish"]) {
    panel.handle(action, () => {
      panel.pause();
      panel.act(action);
    });
  }

  return ({ frame, settings }) => {
    const { pointers, mistakes, attention } = frame;
    const last = pointers.length - 1;
    const colourOf = (step: number) => (mistakes[step] ? "wrong" : "model");
    const wrong = new Set(pointers.filter((_, step) => mistakes[step]));
    const steps = pointers
      .slice(1)
      .map((to, at) => ({ from: pointers[at], to, colour: colourOf(at + 1), width: 2.4 }));
    map.draw(
      frame.points,
      frame.limits,
      (point) => ({
        title: `Point ${point}, attention ${share(attention[point], 0)}${wrong.has(point) ? ", chosen wrongly" : ""}`,
        fill: css("positive", Math.sqrt(attention[point])),
        halo: point === pointers[last] ? colourOf(last) : undefined,
        note: wrong.has(point) ? "✕" : "",
      }),
      [
        ...along(
          frame.true_hull,
          { colour: "reference", dashed: true, width: 6, opacity: 0.45 },
          true,
        ),
        ...steps.filter(({ from, to }) => from !== to),
      ],
    );
    const from = last ? `From point ${pointers[last - 1]}` : "For the first pointer";
    write(barsCaption, `${from}: attention on each input position`);
    const peak = `Point ${pointers[last]} gets most: ${share(attention[pointers[last]], 0)}.`;
    bars.draw(attention, (point) => (point === pointers[last] ? colourOf(last) : "positive"), peak);

    training.hidden = !frame.curves;
    if (!frame.curves) return;
    curve.draw({
      x: frame.curves.epoch,
      series: [
        { label: "absolute", values: frame.curves.absolute_accuracy, colour: "baseline" },
        { label: "relative", values: frame.curves.relative_accuracy, colour: "model" },
      ],
      xLabel: "step",
      xRange: [0, settings.epochs],
      yRange: [0, 1],
      format: (value) => share(value, 0),
      height: 220,
    });
  };
}
