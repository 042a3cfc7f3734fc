// One node's update, written out term by term.

import { html } from "../../charts/dom";
import { number } from "../../charts/format";
import type { Table } from "../../charts/table";

export interface Update {
  node: number;
  aggregation: string;
  senders: number[];
  degrees: ArrayLike<number>;
  degree: number;
  weights: ArrayLike<number>;
  messages: number[];
  result: number;
}

export function drawArithmetic(table: Table, update: Update): void {
  const { node, aggregation, senders, degree, degrees, weights, messages, result } = update;
  const rule = (at: number) =>
    ({
      symmetric: `1/√(${degree}·${degrees[at]}) = ${number(weights[at])}`,
      mean: `1/${degree}`,
    })[aggregation] ?? "1";
  const terms = senders.map((sender, at) => [
    sender === node ? "itself" : `node ${sender}`,
    number(messages[at]),
    rule(at),
    number(weights[at] * messages[at]),
  ]);
  const total = html("span", { "data-result": result }, number(result));
  if (aggregation === "max" || aggregation === "own") {
    table.draw(
      ["From", "Value"],
      terms.map((term) => term.slice(0, 2)),
      [[aggregation === "max" ? "The largest" : "Your function", total]],
    );
  } else {
    table.draw(["From", "Value", "× weight", "= message"], terms, [["The sum", "", "", total]]);
  }
}
