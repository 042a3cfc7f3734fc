import { Curve } from "../charts/curve";
import { button, html, part, write } from "../charts/dom";
import { fixed } from "../charts/format";
import { Modes } from "../charts/modes";
import { Table } from "../charts/table";
import type { Draw, PanelHandle } from "../runtime/view";
import { type Conversations, mean, POLICIES, type Result, spread, Tree } from "./collab/tree";
import { quote, Session, type SessionState, type Shown } from "./llm/session";

interface Frame {
  session: SessionState;
  tree: Conversations;
  results: Result[];
  /** Each policy's mean reward at the lowest and the highest cost. */
  lines?: { costs: number[]; rewards: number[][] };
  chat: [string, Shown][];
}

interface Settings {
  request: string;
  word_cost: number;
}

export default function view(
  root: HTMLElement,
  panel: PanelHandle,
): Draw<unknown, Frame, Settings> {
  const session = new Session(panel);
  const tree = new Tree(() => panel.redraw());
  const [table, lines] = [new Table("Rewards by request"), new Curve()];
  const flip = html("p", { class: "note" });
  const policy = new Modes("The assistant will", {
    ask_first: "Ask first",
    answer_now: "Answer now",
  });
  const line = html("input", { type: "text", maxlength: 2000, "aria-label": "Your message" });
  const chat = html("div", { role: "log" });
  const form = html(
    "form",
    { class: "tools" },
    line,
    html("button", {}, "Send"),
    button("Start again", () => panel.act("forget")),
    policy.element,
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    if (line.value.trim()) panel.act("say", line.value, policy.value);
    line.value = "";
  };
  const playing = part(12, "Play the user yourself", chat, form);
  const costs = part(5, "Mean reward, by the cost of a word", lines.element, flip);
  const everything = html(
    "div",
    { class: "figure" },
    part(7, "Multiturn reward: the mean, and the range of the futures", table.element),
    costs,
  );
  const overall = html(
    "details",
    { class: "session" },
    html("summary", {}, "Reveal every request, and where the preference flips"),
    everything,
  );
  overall.ontoggle = () => panel.redraw();
  root.append(session.element, part(12, "The person writes:", tree.element), overall, playing);

  return ({ frame, settings, metrics }) => {
    session.draw(frame.session);
    tree.draw(
      frame.tree,
      frame.results.find(({ name }) => name === settings.request),
    );
    overall.hidden = !frame.lines;
    table.draw(
      ["Request", ...POLICIES, "Asking pays"],
      frame.results.map(({ label, is_vague, rewards }) => {
        const gain = mean(rewards[1]) - mean(rewards[0]);
        const pays = html(
          "span",
          { class: gain > 0 ? "answer" : "dropped" },
          `${gain > 0 ? "+" : ""}${fixed(gain)}`,
        );
        return [`${label} (${is_vague ? "vague" : "clear"})`, ...rewards.map(spread), pays];
      }),
    );
    if (frame.lines && overall.open) {
      const { costs: x, rewards } = frame.lines;
      const at = metrics.flip_word_cost as number | undefined;
      const isShown = at !== undefined && at <= x[1];
      lines.draw({
        x,
        series: rewards.map((values, side) => ({
          label: POLICIES[side],
          values,
          colour: side ? "model" : "baseline",
        })),
        xLabel: "cost of a word",
        marker: isShown ? at : undefined,
      });
      write(
        flip,
        isShown
          ? `The preference flips at ${fixed(at, 4)}, the dotted line.`
          : "The preference does not flip in this range.",
      );
    }
    playing.hidden = !frame.session.connected;
    chat.replaceChildren(
      ...frame.chat.flatMap(([own, reply]) => [
        html("p", { class: "asked" }, own),
        quote("Assistant", reply),
      ]),
    );
  };
}
