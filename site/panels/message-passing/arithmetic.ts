// One node's update, written out term by term.

import { html } from "../../charts/dom";
import { number } from "../../charts/format";

export interface Update {
  node: number;
  layer: number;
  aggregation: string;
  senders: number[];
  degrees: ArrayLike<number>;
  weights: number[];
  heard: number[];
  result: number;
}

export function arithmetic(update: Update): HTMLElement[] {
  const { node, layer, aggregation, senders, degrees, weights, heard, result } = update;
  const opening = layer
    ? `In layer ${layer}, node ${node}`
    : `In the first layer, node ${node} will have`;
  if (!senders.length) return [html("p", {}, `${opening} heard nothing, so its value is 0.`)];
  const rule = (sender: number) =>
    ({
      symmetric: `1/√(${degrees[node]}·${degrees[sender]}) = ${number(weights[sender])}`,
      mean: `1/${degrees[node]}`,
    })[aggregation] ?? "1";
  const isMax = aggregation === "max";
  const row = (tag: "td" | "th", ...cells: string[]) =>
    html("tr", {}, ...cells.slice(0, isMax ? 2 : 4).map((cell) => html(tag, {}, cell)));
  const terms = senders.map((sender) =>
    row(
      "td",
      sender === node ? "itself" : `node ${sender}`,
      number(heard[sender]),
      rule(sender),
      number(weights[sender] * heard[sender]),
    ),
  );
  const total = html(
    "tr",
    {},
    html("th", { colspan: isMax ? 1 : 3 }, isMax ? "The largest" : "The sum"),
    html("th", { "data-result": result }, number(result)),
  );
  return [
    html("p", { class: "note" }, `${opening} heard:`),
    html(
      "table",
      { class: "numbers" },
      html("thead", {}, row("th", "From", "Value", "× weight", "= message")),
      html("tbody", {}, ...terms),
      html("tfoot", {}, total),
    ),
  ];
}
