// The top of a ranking, with each tool's share of each score, and the paths behind a result.

import { css } from "../charts/colours";
import { button, html, pool, set } from "../charts/dom";
import { fixed } from "../charts/format";
import type { Paths, Ranking } from "../runtime/types";
import type { PanelHandle, View, Views } from "../runtime/view";

const sum = (values: ArrayLike<number>) => Array.from(values).reduce((a, b) => a + b, 0);

function ranking(panel: PanelHandle): View<Ranking> {
  const element = html("div", { class: "ranking" });
  function draw({ results, tools, colours, chosen, on_click }: Ranking): void {
    const widest = Math.max(...results.map(({ shares }) => sum(shares.map(Math.abs)))) || 1;
    const make = (row: number) => button("", () => panel.send(on_click, row + 1));
    pool(element, results.length, make).forEach((made, row) => {
      const { rank, name, text, shares, is_answer } = results[row];
      const used = [...shares.entries()].filter(([, value]) => value);
      const segments = used.map(([tool, value]) => {
        const segment = html("i");
        segment.style.width = `${(100 * Math.abs(value)) / widest}%`;
        segment.style.background = css(colours[tool], value < 0 ? 0.3 : 1);
        return segment;
      });
      const terms = used.map(([tool, value]) => `${tools[tool]} ${fixed(value)}`).join(" + ");
      set(made, { "aria-pressed": String(row === chosen) });
      made.replaceChildren(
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
    });
  }
  return { element, draw };
}

function paths(): View<Paths> {
  const element = html("div");
  const step = (name: string, at: number) =>
    at % 2 ? html("small", {}, ` —${name}→ `) : html("b", {}, name);
  function draw({ paths }: Paths): void {
    const lines = paths.map((path) => html("p", { class: "path" }, ...path.map(step)));
    element.replaceChildren(...(lines.length ? lines : ["There are none."]));
  }
  return { element, draw };
}

export default { Ranking: ranking, Paths: paths } satisfies Views;
