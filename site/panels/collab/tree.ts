// One request's conversations: two first replies, and the futures that follow each.

import { button, html, range, write } from "../../charts/dom";
import { fixed } from "../../charts/format";
import { quote, type Shown } from "../llm/session";

type Judged = (Shown & { score: number }) | null;

interface Future {
  turns: Shown[];
  single_turn: Judged;
  verdict: Judged;
  checks: boolean[];
}

export interface Conversations {
  request: string;
  intent: string;
  constraints: string[];
  branches: Future[][];
}

/** Arrays [policy, future]. */
export interface Result {
  name: string;
  label: string;
  is_vague: boolean;
  quality: number[][];
  words: number[][];
  rewards: number[][];
}

export const POLICIES = ["Answer now", "Ask first"];
export const mean = (values: number[]) => values.reduce((a, b) => a + b) / values.length;
export const spread = (values: number[]) =>
  `${fixed(mean(values))} (${fixed(Math.min(...values), 1)} to ${fixed(Math.max(...values), 1)})`;

function transcript({ turns, verdict, checks }: Future, constraints: string[]): HTMLElement[] {
  const checked = checks.map((holds, at) => `${holds ? "✓" : "✕"} ${constraints[at]}`).join(", ");
  return [
    ...turns.slice(1).map((turn, at) => quote(at % 2 ? "Assistant" : "Simulated user", turn)),
    ...(verdict ? [quote(`Judge, ${verdict.score} of 10`, verdict)] : []),
    ...(checked ? [html("p", { class: "note" }, `Checked in code: ${checked}`)] : []),
  ];
}

/** One policy's side of the tree. Its parts last, so that an opened transcript stays open. */
class Branch {
  private readonly first = html("div");
  private readonly total = html("p", { class: "total" });
  private readonly futures = range(3).map(() => html("details", {}, html("summary"), html("div")));
  private readonly outcome = html("div", { class: "futures" }, ...this.futures, this.total);
  private readonly guess: HTMLElement;
  readonly element: HTMLElement;

  constructor(
    private readonly policy: number,
    predict: () => void,
  ) {
    this.guess = button(`“${POLICIES[policy]}” will end better`, predict);
    this.element = html(
      "div",
      {},
      html("b", { class: policy ? "tint-model" : "tint-baseline" }, POLICIES[policy]),
      this.first,
      this.guess,
      this.outcome,
    );
  }

  draw(tree: Conversations, result: Result | undefined, revealed: boolean): void {
    const futures = tree.branches[this.policy];
    const [{ turns, single_turn }] = futures;
    this.first.replaceChildren(
      ...turns.slice(0, 1).map((turn) => quote("Assistant", turn)),
      ...(single_turn ? [quote(`Single-turn judge, ${single_turn.score} of 10`, single_turn)] : []),
    );
    this.guess.hidden = revealed || !single_turn;
    this.outcome.hidden = !revealed;
    futures.forEach((future, at) => {
      const [summary, body] = this.futures[at].children;
      const [quality, words, reward] = [result?.quality, result?.words, result?.rewards].map(
        (table) => table?.[this.policy][at] ?? 0,
      );
      const earned = result
        ? `quality ${fixed(quality, 1)}, ${words} words, reward ${fixed(reward)}`
        : "not finished";
      write(summary, `Future ${at + 1}: ${earned}`);
      body.replaceChildren(...transcript(future, tree.constraints));
    });
    write(this.total, result ? `Multiturn reward: ${spread(result.rewards[this.policy])}` : "");
  }
}

export class Tree {
  private readonly request = html("p", { class: "asked" });
  private readonly verdict = html("p", { role: "status" });
  private readonly predictions = new Map<string, number>();
  private readonly branches: Branch[];
  private shown = "";
  readonly element: HTMLElement;

  constructor(redraw: () => void) {
    this.branches = range(2).map(
      (policy) =>
        new Branch(policy, () => {
          this.predictions.set(this.shown, policy);
          redraw();
        }),
    );
    const sides = html(
      "div",
      { class: "branches" },
      ...this.branches.map(({ element }) => element),
    );
    this.element = html("div", {}, this.request, sides, this.verdict);
  }

  draw(tree: Conversations, result?: Result): void {
    this.shown = tree.request;
    const predicted = this.predictions.get(tree.request);
    write(this.request, `“${tree.request}”`);
    for (const branch of this.branches) branch.draw(tree, result, predicted !== undefined);
    if (predicted === undefined || !result) {
      write(this.verdict, "");
      return;
    }
    const lead = mean(result.rewards[predicted]) - mean(result.rewards[1 - predicted]);
    const outcome = lead
      ? `Your choice ended ${fixed(Math.abs(lead))} ${lead > 0 ? "ahead" : "behind"}.`
      : "They ended level.";
    write(this.verdict, `${outcome} The hidden intent was: “${tree.intent}”`);
  }
}
