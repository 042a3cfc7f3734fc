// The top of a ranking, with each tool's share of each score.

import { classColour, css } from "../../charts/colours";
import { button, html, pool, set } from "../../charts/dom";
import { fixed } from "../../charts/format";

export interface Result {
  rank: number;
  name: string;
  text: string;
  shares: Float32Array;
  is_answer: boolean;
}

/** There are more tools than colours, so those past the palette share the last one. */
export const toolColour = (tool: number) => classColour(Math.min(tool, 7));

const sum = (values: ArrayLike<number>) => Array.from(values).reduce((a, b) => a + b, 0);

export class Ranking {
  readonly element = html("div", { class: "ranking" });

  constructor(private readonly choose: (row: number) => void) {}

  draw(results: Result[], tools: string[], chosen: number): void {
    const widest = Math.max(...results.map(({ shares }) => sum(shares.map(Math.abs)))) || 1;
    pool(this.element, results.length, (row) => button("", () => this.choose(row))).forEach(
      (element, row) => {
        const { rank, name, text, shares, is_answer } = results[row];
        const used = [...shares.entries()].filter(([, value]) => value);
        const segments = used.map(([tool, value]) => {
          const segment = html("i");
          segment.style.width = `${(100 * Math.abs(value)) / widest}%`;
          segment.style.background = css(toolColour(tool), value < 0 ? 0.3 : 1);
          return segment;
        });
        const terms = used.map(([tool, value]) => `${tools[tool]} ${fixed(value)}`).join(" + ");
        set(element, { "aria-pressed": String(row === chosen) });
        element.replaceChildren(
          html(
            "span",
            {},
            html("b", {}, `${rank}. ${name}`),
            is_answer ? html("b", { class: "answer" }, " ✓ answer") : "",
            ` ${text}`,
          ),
          html("span", { class: "segments" }, ...segments),
          html("small", {}, `${fixed(sum(shares))}${terms && ` = ${terms}`}`),
        );
      },
    );
  }
}
