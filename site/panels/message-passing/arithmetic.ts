// One node's update, written out term by term.

import { html } from "../../charts/dom";
import { number } from "../../charts/format";
import type { Table } from "../../charts/table";

export interface Update {
  node: number;
  aggregation: string;
  senders: number[];
  degrees: ArrayLike<number>;
  weights: number[];
  heard: number[];
  result: number;
}

export function drawArithmetic(table: Table, update: Update): void {
  const { node, aggregation, senders, degrees, weights, heard, result } = update;
  const rule = (sender: number) =>
    ({
      symmetric: `1/√(${degrees[node]}·${degrees[sender]}) = ${number(weights[sender])}`,
      mean: `1/${degrees[node]}`,
    })[aggregation] ?? "1";
  const terms = senders.map((sender) => [
    sender === node ? "itself" : `node ${sender}`,
    number(heard[sender]),
    rule(sender),
    number(weights[sender] * heard[sender]),
  ]);
  const total = html("span", { "data-result": result }, number(result));
  if (aggregation === "max") {
    table.draw(
      ["From", "Value"],
      terms.map((term) => term.slice(0, 2)),
      [["The largest", total]],
    );
  } else {
    table.draw(["From", "Value", "× weight", "= message"], terms, [["The sum", "", "", total]]);
  }
}
