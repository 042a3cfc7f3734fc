import { css } from "../charts/colours";
import { Curve } from "../charts/curve";
import { button, html, part, rows, set, write } from "../charts/dom";
import { fixed, share } from "../charts/format";
import type { EdgeMark } from "../charts/graph";
import { Modes } from "../charts/modes";
import { along, PointMap } from "../charts/pointmap";
import { Table } from "../charts/table";
import type { Draw, PanelHandle } from "../runtime/view";

const STAGES = {
  graph: "Neighbours",
  layers: "Layers",
  probabilities: "Probabilities",
  search: "Search",
  tour: "Tour",
};
const FATES = ["kept", "merged", "pruned"];
const MOST_LISTED = 7;
type Stage = keyof typeof STAGES;

interface Frame {
  points: Float32Array;
  limits: number[];
  edges: Int32Array;
  probabilities: Uint8Array | null;
  stages: Record<Stage, number>;
  stage: Stage;
  place: number;
  position: number;
  tour: Int32Array | null;
  ranked?: { paths: Int32Array; scores: Float32Array; fates: Int32Array; kept: number };
  reference?: Int32Array;
  optimal?: boolean;
  widths?: number[];
  gaps?: number[];
  curves: Record<string, Float32Array> | null;
}

function captionOf({ stage, place, stages, ranked, reference, optimal }: Frame): string {
  return {
    graph: "The neighbour graph: the only edges that the network scores.",
    layers: `The edges' probabilities, read off before layer ${place + 1} of ${stages.layers}.`,
    probabilities: "Darkness is each edge's probability of being on the tour.",
    search: `Step ${place + 1} keeps ${ranked?.kept}. The best is bold, and dropped steps are dashed.`,
    tour: reference
      ? `The tour. The dashed one is ${optimal ? "optimal" : "the best found"}.`
      : "The tour.",
  }[stage];
}

function heatEdges({ edges, probabilities, stage }: Frame): EdgeMark[] {
  const pairs = rows(edges, 2);
  if (!probabilities) return pairs.map(([from, to]) => ({ from, to, width: 0.8 }));
  const strength = stage === "search" || stage === "tour" ? 0.3 : 1;
  return pairs
    .map(([from, to], at) => ({
      from,
      to,
      colour: "ink",
      width: 2,
      opacity: (strength * probabilities[at]) / 255,
    }))
    .filter(({ opacity }) => opacity > 0.01);
}

function beamEdges(paths: number[][], fates: Int32Array): EdgeMark[] {
  const best = fates.indexOf(0);
  const others = paths.flatMap((path, rank) =>
    fates[rank]
      ? along(path.slice(-2), { colour: "wrong", dashed: true, width: 1.6 })
      : along(path, { colour: "model", width: 1.5, opacity: 0.35 }),
  );
  return [...others, ...along(paths[best] ?? [], { colour: "model", width: 3.5 })];
}

export default function view(
  root: HTMLElement,
  panel: PanelHandle,
): Draw<unknown, Frame, { epochs: number }> {
  let counts: [string, number][] = [];
  const move = (gesture: string, ...values: unknown[]) => {
    panel.pause();
    panel.act(gesture, ...values);
  };
  for (const action of ["back", "forward"]) panel.handle(action, () => move(action));
  const stages = new Modes("Stage", STAGES, (stage) => {
    const earlier = counts.slice(
      0,
      counts.findIndex(([name]) => name === stage),
    );
    move(
      "go_to",
      earlier.reduce((sum, [, places]) => sum + places, 0),
    );
  });
  const slider = html("input", {
    type: "range",
    class: "timeline",
    "aria-label": "Place in the pipeline",
  });
  slider.oninput = () => move("go_to", slider.valueAsNumber);
  const map = new PointMap("The cities.", panel);
  const beam = new Table("The beam");
  const [gaps, sharpness] = [new Curve(), new Curve()];
  const caption = html("span");
  const beamPart = part(5, "Ways to go on, best first", beam.element);
  const gapsPart = part(
    5,
    "Gap by beam width, unpolished",
    gaps.element,
    html(
      "div",
      { class: "tools" },
      button("Try every width", () => panel.act("compare_widths")),
    ),
  );
  const trainingPart = part(5, "Mean probability, on unseen maps", sharpness.element);
  root.append(
    part(7, caption, map.element),
    html(
      "div",
      { class: "stack" },
      part(5, "The pipeline", stages.element, slider),
      beamPart,
      trainingPart,
      gapsPart,
    ),
  );

  return ({ frame, settings }) => {
    const { ranked, curves } = frame;
    counts = Object.entries(frame.stages);
    stages.show(frame.stage);
    set(slider, {
      max: counts.reduce((sum, [, places]) => sum + places, -1),
      "aria-valuetext": captionOf(frame),
    });
    slider.value = String(frame.position);
    write(caption, captionOf(frame));

    const paths = ranked ? rows(ranked.paths, frame.place + 2) : [];
    const tours =
      frame.stage === "tour"
        ? [
            ...along(
              frame.reference ?? [],
              { colour: "reference", dashed: true, width: 7, opacity: 0.45 },
              true,
            ),
            ...along(frame.tour ?? [], { colour: "model", width: 2.5 }, true),
          ]
        : [];
    map.draw(
      frame.points,
      frame.limits,
      (city) => ({ title: `City ${city}`, fill: css("paper"), square: city === paths[0]?.[0] }),
      [...heatEdges(frame), ...(ranked ? beamEdges(paths, ranked.fates) : []), ...tours],
    );

    beamPart.hidden = !ranked;
    if (ranked) {
      const listed = (path: number[]) =>
        (path.length > MOST_LISTED ? "… " : "") + path.slice(-MOST_LISTED).join(" ");
      const fate = (rank: number) =>
        html(
          "span",
          { class: ranked.fates[rank] ? "dropped" : undefined },
          FATES[ranked.fates[rank]],
        );
      beam.draw(
        ["Cities so far", "Score", "Fate"],
        paths.map((path, rank) => [listed(path), fixed(ranked.scores[rank], 1), fate(rank)]),
      );
    }
    gapsPart.hidden = !frame.gaps;
    if (frame.widths && frame.gaps) {
      gaps.draw({
        x: frame.widths,
        series: [{ label: "gap", values: frame.gaps, colour: "model" }],
        xLabel: "beam width",
        xRange: [1, 1280],
        yRange: [0, 0.01],
        logX: true,
        format: (value) => share(value, 1),
      });
    }
    trainingPart.hidden = !curves;
    if (curves) {
      sharpness.draw({
        x: curves.epoch,
        series: [
          { label: "off the tour", values: curves.off_tour, colour: "baseline" },
          { label: "on the tour", values: curves.on_tour, colour: "model" },
        ],
        xLabel: "step",
        xRange: [0, settings.epochs],
        yRange: [0, 1],
      });
    }
  };
}
