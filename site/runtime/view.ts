// How one kind of chart is drawn. `charts/figure.ts` has the shared kinds, and `site/panels` the rest.

import type { Chart, Handler } from "./types";

/** What the pointer or the focus is on, among a figure's linked charts. */
export interface Pointed {
  row: number;
  column?: number;
  neighbours?: number[];
}

export interface PanelHandle {
  /** Python has yet to answer an order, so a chart's values may be older than the reader's. */
  readonly isWaiting: boolean;
  pointed?: Pointed;
  /** A setting gets the first value as text. A method is called with them all. */
  send(handler: Handler | null, ...values: unknown[]): void;
  /** As `send`, but if Python falls behind, only the latest counts. */
  drag(handler: Handler | null, ...values: unknown[]): void;
  /** Draw the same picture again, after a change that only the view knows of. */
  redraw(): void;
}

export interface View<Kind> {
  element: HTMLElement;
  draw(chart: Kind): void;
}

export type Views = {
  [Kind in Chart["kind"]]?: (panel: PanelHandle) => View<Extract<Chart, { kind: Kind }>>;
};

export function point(panel: PanelHandle, pointed?: Pointed): void {
  panel.pointed = pointed;
  panel.redraw();
}
