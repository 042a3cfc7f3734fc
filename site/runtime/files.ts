// The reader's own files: dropped, chosen, pasted or sent by another panel. Python reads them.

import { find, html } from "../charts/dom";
import { table } from "../charts/table";
import { siteUrl } from "./config";
import type { FileKeeper } from "./kept-files";
import type { Upload } from "./protocol";
import { save } from "./save";
import { forTab } from "./stored";
import type { Delivery, Preview } from "./types";

type TextFile = [name: string, text: string];

interface Owner {
  handle(action: string, handler: () => void): void;
  load(files: Upload[]): void;
  roles(): string;
  setRoles(roles: string): void;
  say(note: string): void;
}

const MOST_BYTES = 50e6;
const MOST_COLUMNS_LISTED = 60;
const handoverTo = (panel: string) => forTab<TextFile[]>(`handover ${panel}`);
const upload = ([name, text]: TextFile) => ({ name, content: new TextEncoder().encode(text) });

/** Save Python's files, or give them to their panel: on this page if it is here, or on its own. */
export function deliver({ files, panel }: Delivery): void {
  const target = document.querySelector(`[data-panel="${panel}"]`);
  const texts = () =>
    files.map(({ name, content }): TextFile => [name, new TextDecoder().decode(content)]);
  if (!panel) for (const { name, content } of files) save(name, new Blob([content.slice()]));
  else if (target) {
    target.dispatchEvent(new CustomEvent("handover", { detail: texts() }));
    target.scrollIntoView();
  } else {
    handoverTo(panel).set(texts());
    location.assign(siteUrl(`embed/${panel}/`));
  }
}

export class OwnFiles {
  /** Kept, so that a restarted worker gets them again. */
  inUse: Upload[] = [];
  private offered: Upload[] = [];
  private readonly section: HTMLDetailsElement;

  constructor(
    private readonly root: HTMLElement,
    private readonly dataSets: Record<string, Record<string, string>>,
    private readonly keeper: FileKeeper,
    private readonly panel: Owner,
  ) {
    this.section = find(root, ".own");
    const picker = find<HTMLInputElement>(this.section, "[type=file]");
    let adding = false;
    for (const action of ["choose-files", "add-files"]) {
      panel.handle(action, () => {
        adding = action === "add-files";
        picker.click();
      });
    }
    picker.onchange = async () => {
      await this.read([...(picker.files ?? [])], adding ? this.inUse : []);
      [picker.value, adding] = ["", false];
    };
    panel.handle("clear-files", () => this.load([]));
    root.addEventListener("handover", (event) =>
      this.load((event as CustomEvent<TextFile[]>).detail.map(upload)),
    );
    root.ondragover = (event) => {
      if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
    };
    root.ondrop = (event) => {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      this.read([...event.dataTransfer.files]);
    };
    root.onpaste = (event) => {
      const text = event.clipboardData?.getData("text/plain") ?? "";
      const isTyping = (event.target as Element).matches("input");
      if (isTyping || !text.trim() || !this.section.querySelector("textarea")) return;
      event.preventDefault();
      this.load([upload(["pasted", text])]);
    };
  }

  /** The course's data set that is in use, if one is. */
  get dataSet(): string {
    return this.areOwn ? "" : (this.inUse[0]?.dataSet ?? "");
  }

  get areOwn(): boolean {
    return this.inUse.some(({ dataSet }) => !dataSet);
  }

  /** For the next `open`. No name means the built-in data. Returns notes for the reader. */
  useDataSet(dataSet = ""): string[] {
    const isKnown = Object.hasOwn(this.dataSets, dataSet);
    const files = Object.entries(isKnown ? this.dataSets[dataSet] : {});
    this.use(files.map(([name, url]) => ({ name, content: siteUrl(url), dataSet })));
    this.offered = [];
    return dataSet && !isKnown ? [`This course has no data set “${dataSet}”.`] : [];
  }

  restore(files: Upload[]): void {
    this.inUse = files;
    this.section.open = true;
  }

  takeHandover(): void {
    const handover = handoverTo(this.root.dataset.panel ?? "");
    const files = handover.get();
    handover.set(undefined);
    if (files) this.load(files.map(upload));
  }

  /** Python says which files it uses. `tookOffer` is false if it refused the last ones. */
  show(names: string[], tookOffer: boolean): void {
    const known = [...this.offered.splice(0).filter(() => tookOffer), ...this.inUse];
    this.use(names.flatMap((name) => known.find((file) => file.name === name) ?? []));
    for (const action of ["add-files", "clear-files"])
      find(this.section, `[data-action=${action}]`).hidden = !names.length;
  }

  describe(understood: Preview | null): void {
    const area = find(this.section, ".understood");
    const focused = [...area.querySelectorAll("select")].indexOf(
      document.activeElement as HTMLSelectElement,
    );
    area.replaceChildren();
    if (understood) this.list(area, understood);
    area.querySelectorAll("select")[focused]?.focus();
  }

  private use(files: Upload[]): void {
    const hadOwn = this.areOwn;
    const isSame = files.length === this.inUse.length && files.every((x) => this.inUse.includes(x));
    this.inUse = files;
    if (isSame || !(hadOwn || this.areOwn)) return;
    this.keeper
      .keep(this.areOwn ? files.filter(({ content }) => typeof content !== "string") : [])
      .catch(() => {
        const note = "This browser cannot keep your files, so a reload will need them again.";
        find(this.section, ".understood").append(html("p", { class: "note" }, note));
      });
  }

  private async read(files: File[], alongside: Upload[] = []): Promise<void> {
    const large = files.find(({ size }) => size > MOST_BYTES);
    if (large)
      return this.panel.say(
        `${large.name} is over the limit of 50 MB. The panel keeps what it had.`,
      );
    const read = files.map(async (file) => ({
      name: file.name,
      content: new Uint8Array(await file.arrayBuffer()),
    }));
    const others = alongside.filter(({ name }) => !files.some((file) => file.name === name));
    if (files.length) this.load([...others, ...(await Promise.all(read))]);
  }

  private load(files: Upload[]): void {
    this.offered = [...files];
    this.section.open ||= files.length > 0;
    this.panel.load(files);
  }

  private list(area: HTMLElement, { facts, roles, columns }: Preview): void {
    area.append(html("ul", {}, ...facts.map((fact) => html("li", {}, fact))));
    if (!columns.length) return;
    const rows = columns.slice(0, MOST_COLUMNS_LISTED).map(({ name, role, why, examples }) => {
      const select = html(
        "select",
        { "aria-label": `Role of ${name}` },
        ...roles.map((option) => html("option", {}, option)),
      );
      select.value = role;
      select.onchange = () => this.setRole(name, select.value);
      return [name, select, examples.join(", "), why];
    });
    const { element, draw } = table();
    area.append(element);
    draw({ caption: "The columns", head: ["Column", "Role", "Examples", "Why"], rows, total: [] });
  }

  private setRole(column: string, role: string): void {
    const key = column.replace(/[%;]/g, encodeURIComponent);
    const canRepeat = ["number", "category", "text", "ignored"].includes(role);
    const others = this.panel
      .roles()
      .split(";")
      .filter(
        (item) =>
          item &&
          item.slice(0, item.lastIndexOf(":")) !== key &&
          (canRepeat || !item.endsWith(`:${role}`)),
      );
    this.panel.setRoles([...others, `${key}:${role}`].join(";"));
  }
}
