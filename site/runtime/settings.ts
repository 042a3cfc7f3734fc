// A panel's settings as the page knows them, and which of them go into the address.

import { fromLink, type Preset, toLink } from "./address";
import type { OwnFiles } from "./files";
import type { Texts } from "./protocol";
import { readSettings } from "./url";

/** From `tools/site/pages/figures.py`. */
export interface Declaration {
  /** The script with the panel's own views, if it has any. */
  view: string;
  /** The file and the source of a course's own panel. */
  plugIn: string[];
  texts: Texts;
  private: string[];
  ofData: string[];
  personal: string[];
  presets: Preset[];
  opening: Texts;
  embedOpening: Texts;
  dataSets: Record<string, Record<string, string>>;
  firstFigure: string;
}

const only = (texts: Texts, keeps: (name: string) => boolean): Texts =>
  Object.fromEntries(Object.entries(texts).filter(([name]) => keeps(name)));

export class Settings {
  /** All of them as Python last reported them, and those that differ from their defaults now. */
  texts: Texts;
  changed: Texts = {};

  constructor(
    private readonly panel: string,
    private readonly declared: Declaration,
    private readonly files: OwnFiles,
  ) {
    this.texts = declared.texts;
  }

  /** What an address asks for, which may include `data`. */
  askedBy(address: string): Texts {
    const { opening, presets } = this.declared;
    return fromLink(readSettings(this.panel, address), opening, presets);
  }

  /** Whether an address has settings for this panel that are not the present ones. */
  differFrom(address: string): boolean {
    const asked = JSON.stringify(readSettings(this.panel, address));
    return asked !== "{}" && asked !== JSON.stringify(this.link());
  }

  link(isEmbed = false): Texts {
    const { opening, embedOpening, presets } = this.declared;
    const changed = { ...this.changed, data: this.files.dataSet };
    const link = toLink(changed, this.texts, isEmbed ? embedOpening : opening, presets);
    return only(link, (name) => !this.isPrivate(name));
  }

  /** What a link leaves out, since it may come from the reader's files. */
  withheld(): Texts {
    // A default is kept too, or a course's opening value would come back in its place.
    const defaults = only(this.texts, (name) => name in this.declared.opening);
    return only({ ...defaults, ...this.changed }, (name) => this.isPrivate(name));
  }

  /** Whether `preset` would replace work of the reader's own, apart from their files. */
  losesWork(preset: Texts): boolean {
    const assumed = { ...this.declared.opening, ...preset };
    return Object.entries(this.changed).some(
      ([x, text]) => this.isTheirs(x) && text !== assumed[x],
    );
  }

  /** The changed settings after `preset`. */
  after(preset: Texts, keepsWork: boolean): Texts {
    const stays = (name: string) => keepsWork && this.isTheirs(name);
    const kept = only(this.changed, (name) => name === "speed" || stays(name));
    return { ...kept, ...only(preset, (name) => !stays(name)) };
  }

  private isTheirs(name: string): boolean {
    const { personal, ofData } = this.declared;
    return personal.includes(name) || (this.files.areOwn && ofData.includes(name));
  }

  private isPrivate(name: string): boolean {
    return this.files.areOwn && this.declared.private.includes(name);
  }
}
