import { button, html, part, pool, set, write } from "../charts/dom";
import { rove } from "../charts/keys";
import { Modes } from "../charts/modes";
import { Sliders } from "../charts/sliders";
import type { Draw, PanelHandle } from "../runtime/view";
import { Ranking, type Result, toolColour } from "./retrieval/ranking";

interface Frame {
  tools: { name: string; help: string }[];
  /** It is absent while the word model is still reading. */
  search?: {
    query: string;
    parsed: string[];
    ranking: Result[];
    chosen: number;
    paths: string[][];
    queries: string[];
    verdicts: string[];
  };
}

/** Entities and relations alternate in a path. */
function pathElement(path: string[]): HTMLElement {
  const step = (name: string, at: number) =>
    at % 2 ? html("small", {}, ` —${name}→ `) : html("b", {}, name);
  return html("p", { class: "path" }, ...path.map(step));
}

export default function view(root: HTMLElement, panel: PanelHandle): Draw<unknown, Frame, unknown> {
  let listed: { query: string; verdict: string }[] = [];
  const weights = new Sliders(panel, "weights", { min: 0, max: 1, step: 0.05 });
  const ranking = new Ranking((row) => panel.set({ item: String(row + 1) }));
  const filter = new Modes(
    "Show",
    { all: "All", error: "Errors", tie: "Ties", "true tie": "True ties" },
    () => panel.redraw(),
  );
  const queries = html("div", {
    class: "queries scrolls",
    role: "group",
    "aria-label": "Validation queries",
  });
  const refreshKeys = rove(queries, "button");
  const [asked, pathsCaption] = [html("span"), html("span")];
  const [parsed, none] = [
    html("p", { class: "note" }),
    html("p", { class: "note" }, "There are none."),
  ];
  const paths = html("div");
  const results = [part(7, asked, parsed, ranking.element), part(7, pathsCaption, paths)];
  const browser = part(5, "Pick a validation query", filter.element, queries, none);
  root.append(
    html("div", { class: "stack" }, part(5, "Each tool's weight", weights.element), browser),
    html("div", { class: "stack wider" }, ...results),
  );

  return ({ frame: { tools, search } }) => {
    weights.draw(tools.map((tool, at) => ({ ...tool, colour: toolColour(at) })));
    for (const element of [...results, browser]) element.hidden = !search;
    if (!search) return;
    write(asked, `“${search.query}”`);
    write(
      parsed,
      `Understood: ${search.parsed.join("; ") || "no entity, so only the text can help"}.`,
    );
    ranking.draw(
      search.ranking,
      tools.map(({ name }) => name),
      search.chosen,
    );
    write(pathsCaption, `Paths from ${search.ranking[search.chosen].name} to what the query names`);
    paths.replaceChildren(
      ...(search.paths.length ? search.paths.map(pathElement) : ["There are none."]),
    );

    listed = search.queries
      .map((query, at) => ({ query, verdict: search.verdicts[at] }))
      .filter(({ verdict }) => filter.value === "all" || filter.value === verdict);
    none.hidden = listed.length > 0;
    const pick = (at: number) => button("", () => panel.set({ query: listed[at].query }));
    pool(queries, listed.length, pick).forEach((element, at) => {
      const { query, verdict } = listed[at];
      write(element, `${verdict}: ${query}`);
      set(element, { "data-verdict": verdict, "aria-pressed": String(query === search.query) });
    });
    refreshKeys();
  };
}
