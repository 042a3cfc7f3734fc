// What a file in `site/panels` is: a function that builds a figure, and returns how to draw it.

import type { Picture, Texts } from "./protocol";

export interface PanelHandle {
  /** A setting as it is now, even if Python has not yet answered the last change to it. */
  text(name: string): string;
  /** A list setting's items. */
  items(name: string): string[];
  set(changes: Texts): void;
  /** Add an item to a list setting, or take it out if it is there. */
  toggle(name: string, item: string | number): void;
  /** Call one of the panel's `gestures`. */
  act(gesture: string, ...values: unknown[]): void;
  pause(): void;
  /** Handle one of the panel's buttons here, and not in Python. */
  handle(action: string, handler: () => void): void;
  /** Draw the same picture again, after a change that only the view knows of. */
  redraw(): void;
}

export type Draw<Scene, Frame, Settings> = (picture: Picture<Scene, Frame, Settings>) => void;
export type View = (root: HTMLElement, panel: PanelHandle) => Draw<unknown, unknown, unknown>;
