// What the page and the worker say to each other. `kit/host.py` is the other end.

/** Settings by name, as they are written in a link. */
export type Texts = Record<string, string>;

export interface Download {
  url: string;
  bytes: number;
  /** The start of its SHA-256. */
  hash: string;
}

export type Downloads = Record<string, Download>;

export type Command =
  | ["open", texts: Texts, firstFigure: Texts | null]
  | ["check", conditions: string[]]
  | ["configure", texts: Texts]
  | ["act", action: string, arguments: unknown[]]
  | ["load"]
  | ["export", what: string]
  | ["pause"];

export interface Upload {
  name: string;
  /** The bytes, or the address of a file of the course's, which the worker then fetches. */
  content: Uint8Array | string;
  dataSet?: string;
}

/** `Preview` in `uploads.py`. */
export interface Understood {
  facts: string[];
  roles: string[];
  columns: { name: string; role: string; why: string; examples: string[] }[];
}

export interface Order {
  type: "order";
  id: number;
  panel: string;
  /** Counts a panel's orders, so that a report can say which of them it includes. */
  serial: number;
  command: Command;
  /** For `open` and `load`. */
  files?: Upload[];
}

/** The arguments of `run` in `live/cell.py`. */
export interface CellOrder {
  type: "cell";
  id: number;
  code: string;
  tests: string;
  drives: string;
}

export interface Outcome {
  message?: string;
  line?: number | null;
  wanted?: string;
}

export type ToWorker =
  | { type: "downloads"; downloads: Downloads; sandbox: string }
  | { type: "drawn" | "close"; id: number }
  | Order
  | CellOrder;

export type FromWorker =
  | { type: "alive"; lock: string }
  /** Without an id, the download is Python itself. */
  | { type: "progress"; id?: number; loaded: number; total: number }
  | { type: "report"; id: number; serial: number; buffer: ArrayBuffer }
  | { type: "failed"; id?: number; reason: string }
  | { type: "began"; id: number }
  | { type: "output"; id: number; kind: "text" | "plot" | "note"; content: string }
  | { type: "finished"; id: number; outcome: Outcome }
  | { type: "started" }
  | { type: "crashed" };

export type State = "loading" | "ready" | "running" | "done" | "error";

export interface Picture<Scene = unknown, Frame = unknown, Settings = unknown> {
  scene: Scene;
  frame: Frame;
  settings: Settings;
  metrics: Record<string, number | string>;
  summary: string;
  run_label: string;
  has_weights: boolean;
  understood: Understood | null;
}

export interface Report {
  state: State;
  texts: Texts;
  changed: Texts;
  unused: string[];
  /** The names of the reader's files that are in use. */
  files: string[];
  /** Files for another panel to load. */
  handover?: { panel: string; files: [name: string, text: string][] };
  /** The answer to `check`: whether the run is over, then each condition. */
  verdict: boolean[] | null;
  notes: string[];
  error: string;
  /** The figure is still catching up with the settings. */
  previewing: boolean;
  /** False when these settings could not be set up, so that no picture belongs to them. */
  current: boolean;
  /** A file for the reader to save. */
  download?: { name: string; content: Uint8Array<ArrayBuffer> };
  /** Its scene is left out while that stays the same. */
  picture?: Picture;
}
