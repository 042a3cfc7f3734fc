import { Bars } from "../charts/bars";
import { Curve } from "../charts/curve";
import { button, html, part, pool, range, set, write } from "../charts/dom";
import { fixed, number, share } from "../charts/format";
import { Sliders } from "../charts/sliders";
import { Table } from "../charts/table";
import type { Draw, PanelHandle } from "../runtime/view";
import { quote, Session, type SessionState, type Shown } from "./llm/session";

interface Round {
  weights: number[];
  train: number;
  validation: number;
  cases: { query: string; failed: boolean; right: number[]; rival: number[] }[];
  notes: { prompt?: string; reasoning?: Shown; plan?: Shown };
}

interface Frame {
  session: SessionState;
  tools: { name: string; help: string }[];
  rounds: Round[];
  best: number;
  can_propose: boolean;
  controls: Record<"random" | "rule", number[]>;
}

interface Settings {
  optimiser: string;
  rounds: number;
}

export default function view(
  root: HTMLElement,
  panel: PanelHandle,
): Draw<unknown, Frame, Settings> {
  /** The round that the reader opened; otherwise the newest is shown. */
  let opened: number | undefined;
  let [roundCount, toolCount] = [0, 0];
  const session = new Session(panel);
  const [curve, weights, cases] = [new Curve(), new Bars(), new Table("The contrasted cases")];
  const chips = html("div", { class: "chips tokens", role: "group", "aria-label": "Rounds" });
  const [weightsCaption, casesCaption] = [html("span"), html("span")];
  const [said, prompt] = [html("div"), html("pre", { class: "said" })];
  const draft = new Sliders(panel, "draft", { min: 0, max: 1, step: 0.05 });
  const submit = button("Submit these weights", () =>
    panel.set({
      proposals: [
        ...panel.items("proposals"),
        ...range(toolCount).map((tool) => panel.items("draft")[tool] ?? "0"),
      ].join(","),
    }),
  );
  const seat = part(
    6,
    "Your next proposal",
    draft.element,
    html(
      "div",
      { class: "tools" },
      submit,
      button("Start again", () => panel.set({ proposals: "" })),
    ),
  );
  const thinking = part(
    12,
    "What the model said",
    said,
    html("details", {}, html("summary", {}, "The prompt"), prompt),
  );
  root.append(
    session.element,
    part(
      12,
      "The rounds, with their validation Hit@1. The star marks the one that is kept.",
      chips,
    ),
    part(6, "Hit@1 on validation queries", curve.element),
    part(6, weightsCaption, weights.element),
    part(12, casesCaption, cases.element),
    thinking,
    seat,
  );

  return ({ frame, settings }) => {
    const { rounds, tools } = frame;
    if (rounds.length !== roundCount) opened = undefined;
    [roundCount, toolCount] = [rounds.length, tools.length];
    const at = opened ?? rounds.length - 1;
    const isReader = settings.optimiser === "you";
    session.element.hidden = settings.optimiser !== "llm";
    session.draw(frame.session);
    const open = (index: number) => () => {
      opened = index;
      panel.redraw();
    };
    pool(chips, rounds.length, (index) => button("", open(index))).forEach((chip, index) => {
      write(
        chip,
        `${index ? `Round ${index}` : "Start"}${index === frame.best ? " ★" : ""}\n${share(rounds[index].validation, 0)}`,
      );
      set(chip, { "aria-pressed": String(index === at) });
    });

    const own = { llm: "LLM", you: "you" }[settings.optimiser];
    curve.draw({
      x: range(rounds.length),
      series: [
        { label: "random", values: frame.controls.random, colour: "baseline" },
        { label: "rule", values: frame.controls.rule, colour: "reference" },
        ...(own
          ? [
              {
                label: `${own}, training`,
                values: rounds.map(({ train }) => train),
                colour: "model",
                dashed: true,
              },
              { label: own, values: rounds.map(({ validation }) => validation), colour: "model" },
            ]
          : []),
      ],
      xLabel: "round",
      xRange: [0, settings.rounds],
      yRange: [0, 1],
      format: (value) => share(value, 0),
      height: 200,
    });

    const before = rounds[at - 1];
    write(
      weightsCaption,
      at ? `The weights of round ${at}. Ticks are those of the round before.` : "The first weights",
    );
    const bar = (value: number, tool: number) => ({
      label: tools[tool].name,
      value,
      text: fixed(value),
      colour: "model",
      mark: before?.weights[tool],
    });
    weights.draw(rounds[at].weights.map(bar), 1);

    // The reader is about to propose, so needs the newest cases, and not those behind a past round.
    const contrasted = isReader || !before ? rounds[at] : before;
    write(
      casesCaption,
      `Cases contrasted for round ${rounds.indexOf(contrasted) + 1}: the right item's scores / its rival's`,
    );
    cases.draw(
      ["Query", ...tools.map(({ name }) => name)],
      contrasted.cases.map(({ query, failed, right, rival }) => [
        html(
          "span",
          { class: failed ? "query dropped" : "query" },
          `${failed ? "✕" : "✓"} ${query}`,
        ),
        ...right.map((score, tool) =>
          score === rival[tool] ? "=" : `${number(score)} / ${number(rival[tool])}`,
        ),
      ]),
    );
    const { notes } = rounds[at];
    thinking.hidden = !notes.reasoning;
    said.replaceChildren(
      ...(notes.reasoning ? [quote("Comparator", notes.reasoning)] : []),
      ...(notes.plan
        ? [quote("Actor", { ...notes.plan, text: notes.plan.text.replace(/\s+/g, " ") })]
        : []),
    );
    write(prompt, notes.prompt ?? "");
    seat.hidden = !isReader;
    submit.disabled = !frame.can_propose;
    if (isReader) draft.draw(tools);
  };
}
