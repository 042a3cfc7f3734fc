// One panel on the page: sends what the reader does to Python, and shows what comes back.

import { find } from "../charts/dom";
import { forgetMeasurements } from "../charts/measure";
import { fromLink, type Preset, toLink } from "./address";
import { siteUrl } from "./config";
import { Controls } from "./controls";
import { offerExports } from "./exports";
import { handOver, OwnFiles } from "./files";
import { presenter } from "./presenter";
import type { Command, Picture, Report, State, Texts, Upload } from "./protocol";
import { type Client, lab, type News, type Python, sandbox } from "./python";
import { Readout } from "./readout";
import { save } from "./save";
import { readSettings, writeSettings } from "./url";
import type { PanelHandle, View } from "./view";
import { bytesOf, decode, gunzip } from "./wire";

const PAUSE_MILLISECONDS = 70;

interface Declaration {
  view: string;
  texts: Texts;
  resets: Record<string, string[]>;
  presets: Preset[];
  opening: Texts;
  embedOpening: Texts;
  dataSets: Record<string, Record<string, string>>;
  firstFigure: string;
}

export class Panel implements PanelHandle, Client {
  readonly name: string;
  /** Settles when Python has first answered, or failed to. */
  readonly answered: Promise<void>;
  private noteAnswer = () => {};
  private python = lab;
  private id = lab.join(this);
  private readonly declared: Declaration;
  private readonly controls: Controls;
  private readonly readout: Readout;
  private readonly files: OwnFiles;
  private readonly handlers = new Map<string, () => void>();
  /** Every setting as Python last reported it, and those that differ from their defaults now. */
  private texts: Texts;
  private changed: Texts;
  private state: State = "loading";
  private serial = 0;
  private opened = false;
  private closed = false;
  private queued = false;
  private standingNotes: string[] = [];
  private picture?: Picture;
  private pictureIsFirst = true;
  private draw?: ReturnType<View>;
  private frameRequest = 0;
  private giveVerdict?: (met: boolean[] | null) => void;

  constructor(readonly root: HTMLElement) {
    this.answered = new Promise((resolve) => {
      this.noteAnswer = resolve;
    });
    this.name = root.dataset.panel ?? "";
    this.declared = JSON.parse(find(root, "script").textContent ?? "");
    this.texts = this.declared.texts;
    const { opening, embedOpening, presets, dataSets } = this.declared;
    const { data, ...changed } = fromLink(readSettings(this.name), opening, presets);
    this.changed = changed;
    this.controls = new Controls(root, (changes) => this.set(changes));
    this.controls.show({ ...this.texts, ...this.changed });
    this.readout = new Readout(root);
    this.files = new OwnFiles(
      root,
      this,
      dataSets,
      (files) => this.order(["load"], files),
      (fault) => this.readout.messages("", [fault]),
    );
    this.standingNotes = this.files.useDataSet(data);
    offerExports(
      root,
      this,
      (isEmbed) => this.link(this.texts, isEmbed ? embedOpening : opening),
      (what) => this.order(["export", what]),
    );
    this.handle("run", () => this.runOrPause());
    this.handle("use-built-in", () => sandbox.restart("Stopped."));
    this.handle(
      "present",
      presenter(root, () => {
        forgetMeasurements();
        this.drawNow();
      }),
    );
    this.handle("reseed", () => {
      const offset = 1 + Math.floor(Math.random() * 9998); // never the same seed again
      this.set({ seed: String(((Number(this.text("seed")) || 0) + offset) % 10_000) });
    });
    root.addEventListener("click", ({ target, detail }) => {
      const { action, preset } = (target as Element).closest("button")?.dataset ?? {};
      if (action === "run" && detail === 2) return; // a double click would start, then pause
      if (action) (this.handlers.get(action) ?? (() => this.act(action)))();
      if (preset) this.usePreset(presets[Number(preset)]);
    });
  }

  /** Draw the run that the build made, which needs no Python. */
  async showFirstFigure(): Promise<void> {
    const packed = Uint8Array.from(atob(this.declared.firstFigure), (byte) => byte.charCodeAt(0));
    const [view, first] = await Promise.all([
      import(siteUrl(this.declared.view)) as Promise<{ default: View }>,
      packed.length
        ? bytesOf(gunzip(new Blob([packed]).stream())).then(decode<Picture>)
        : undefined,
    ]);
    this.draw = view.default(find(this.root, ".figure"), this);
    if (this.pictureIsFirst) {
      this.picture = first;
      this.readout.results(Object.keys(this.link(this.texts)).length ? undefined : first);
    }
    this.drawNow();
  }

  open(): void {
    if (this.opened || this.closed) return;
    this.opened = true;
    this.show("loading");
    const { data = "", ...first } = this.declared.opening;
    const isOnShow =
      this.pictureIsFirst &&
      this.python === lab &&
      this.declared.firstFigure !== "" &&
      data === this.files.dataSet;
    this.order(["open", this.changed, isOnShow ? first : null], this.files.inUse);
    this.files.takeHandover();
  }

  reopen(note: string): void {
    const resume = this.python === lab && (this.queued || this.state === "running");
    this.standingNotes = this.python === lab ? [`${note} Your settings were kept.`] : [];
    this.moveTo(lab);
    this.readout.messages("", this.standingNotes);
    if (!this.pictureIsFirst) this.readout.results(undefined);
    this.open();
    if (resume) this.act("run");
  }

  close(): void {
    this.closed = true;
    this.python.leave(this.id);
    if (this.python === sandbox) sandbox.restart("Stopped.");
  }

  get isDriven(): boolean {
    return this.python === sandbox;
  }

  /** Run where the reader's function is, which a cell has just defined. */
  drive(): void {
    this.moveTo(sandbox);
    this.readout.results(undefined);
    this.act("run");
  }

  /** Start afresh from these settings, which may name a data set. */
  setUp({ data, ...settings }: Texts): void {
    const changed = { ...(this.changed.speed && { speed: this.changed.speed }), ...settings };
    this.open();
    this.pause();
    if (data || this.files.inUse.length) {
      this.files.useDataSet(data);
      this.order(["open", changed, null], this.files.inUse);
    }
    this.configure(changed);
    this.act("reset");
  }

  /**
   * Whether the run is over, on the course's data, and then whether each condition holds.
   * Null if Python failed before it could tell.
   */
  check(conditions: string[]): Promise<boolean[] | null> {
    return new Promise((resolve) => {
      const isOwnData = this.files.inUse.length > 0 && !this.files.dataSet;
      this.giveVerdict = (met) => resolve(met && [met[0] && !isOwnData, ...met.slice(1)]);
      this.order(["check", conditions]);
    });
  }

  text(name: string): string {
    return this.changed[name] ?? this.texts[name];
  }

  items(name: string): string[] {
    return this.text(name).split(",").filter(Boolean);
  }

  set(changes: Texts): void {
    const reset = Object.keys(changes).flatMap((name) => this.declared.resets[name] ?? []);
    const kept = Object.entries(this.changed).filter(([name]) => !reset.includes(name));
    this.configure({ ...Object.fromEntries(kept), ...changes });
  }

  toggle(name: string, item: string | number): void {
    const items = new Set(this.items(name));
    if (!items.delete(String(item))) items.add(String(item));
    this.set({ [name]: [...items].sort((a, b) => Number(a) - Number(b)).join(",") });
  }

  act(action: string, ...values: unknown[]): void {
    this.order(["act", action, values]);
    if (action !== "run") return;
    this.queued = this.state === "loading";
    this.show(this.queued ? "loading" : "running");
  }

  pause(): void {
    this.queued = false;
    this.order(["pause"]);
    // The page shows the pause with Python's answer, which carries the last frame, or else soon.
    if (this.state === "running") {
      this.state = "ready";
      setTimeout(() => this.show(this.state), PAUSE_MILLISECONDS);
    } else this.show(this.state);
  }

  handle(action: string, handler: () => void): void {
    this.handlers.set(action, handler);
  }

  redraw(): void {
    this.frameRequest ||= requestAnimationFrame(() => this.drawNow());
  }

  receive(message: News): void {
    if (message.type !== "progress") this.noteAnswer();
    if (message.type === "report") {
      this.showReport(decode(message.buffer), message.serial === this.serial);
    } else if (message.type === "progress") {
      this.queued ||= this.state === "running";
      this.show("loading");
      this.readout.progress(message.id ? "the data" : "Python", message.loaded, message.total);
    } else if (message.type === "failed") {
      this.moveTo(lab);
      this.show("error");
      if (!this.pictureIsFirst) this.readout.results(undefined);
      this.readout.messages(
        `${message.reason} Press any button to try again, or reload the page.`,
        [],
      );
    }
  }

  private moveTo(python: Python): void {
    this.giveVerdict?.(null);
    this.python.leave(this.id);
    [this.python, this.id] = [python, python.join(this)];
    this.opened = this.queued = false;
    this.root.ariaBusy = null;
    find(this.root, ".driven").hidden = python === lab;
  }

  private link(texts: Texts, opening = this.declared.opening): Texts {
    const changed = { ...this.changed, data: this.files.dataSet };
    return toLink(changed, texts, opening, this.declared.presets);
  }

  private configure(changed: Texts): void {
    this.open();
    this.changed = changed;
    this.standingNotes = [];
    this.controls.show({ ...this.texts, ...changed });
    find(this.root, ".lesson").textContent = "";
    if (this.state === "loading") this.readout.results(undefined);
    if (this.state === "done") this.show("ready"); // what is on show was done with other settings
    writeSettings(this.name, this.link(this.declared.texts));
    this.order(["configure", changed]);
  }

  private usePreset({ settings, lesson }: Preset): void {
    if (this.isDriven) sandbox.restart("Stopped."); // a preset's lesson is about the built-in code
    this.setUp(settings);
    this.act("run");
    find(this.root, ".lesson").textContent = lesson;
  }

  private runOrPause(): void {
    if (this.state === "running" || this.queued) this.pause();
    else this.act("run");
  }

  private order(command: Command, files?: Upload[]): void {
    this.open();
    this.root.ariaBusy = "true";
    this.python.send({
      type: "order",
      id: this.id,
      panel: this.name,
      serial: ++this.serial,
      command,
      files,
    });
  }

  private show(state: State): void {
    this.state = state;
    this.readout.state(state, this.queued);
  }

  /** While later orders are on their way, a report's picture is news but its settings are not. */
  private showReport(report: Report, isLatest: boolean): void {
    if (report.download) save(report.download.name, new Blob([report.download.content]));
    if (report.handover) handOver(report.handover.panel, report.handover.files);
    if (report.verdict || isLatest) this.giveVerdict?.(report.verdict);
    if (report.picture) {
      this.picture = { ...this.picture, ...report.picture };
      this.pictureIsFirst = false;
    }
    this.readout.results(report.current ? this.picture : undefined);
    this.readout.messages(report.error, [...this.standingNotes, ...report.notes]);
    if (isLatest) {
      this.files.show(report.files, this.picture?.understood);
      this.texts = report.texts;
      this.changed = report.changed;
      this.queued = false;
      this.root.ariaBusy = report.previewing ? "true" : null;
      this.root.toggleAttribute("data-previewing", report.previewing);
      this.controls.show(report.texts, report.unused);
      writeSettings(this.name, this.link(report.texts));
      this.show(report.state);
    }
    if (!report.picture) this.python.send({ type: "drawn", id: this.id });
    else if (isLatest && report.state !== "running") this.drawNow();
    else this.redraw();
  }

  drawNow(): void {
    cancelAnimationFrame(this.frameRequest);
    this.frameRequest = 0;
    if (this.closed) return;
    if (this.picture && this.draw) {
      this.root.dataset.drawn = "";
      this.draw(this.picture);
    }
    this.python.send({ type: "drawn", id: this.id });
  }
}
