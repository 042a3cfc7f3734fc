// The reader's own files: dropped, chosen, pasted or sent by another panel. Python reads them.

import { find, html } from "../charts/dom";
import { Table } from "../charts/table";
import { siteUrl } from "./config";
import type { Understood, Upload } from "./protocol";
import type { PanelHandle } from "./view";

type TextFile = [name: string, text: string];

const MOST_BYTES = 50e6;
const MOST_COLUMNS_LISTED = 60;
const handoverKey = (panel: string) => `graph-lab handover ${siteUrl(panel)}`;
const upload = ([name, text]: TextFile) => ({ name, content: new TextEncoder().encode(text) });

/** Give files to the named panel: on this page if it is here, and otherwise on its own. */
export function handOver(panel: string, files: TextFile[]): void {
  const target = document.querySelector(`[data-panel="${panel}"]`);
  if (target) {
    target.dispatchEvent(new CustomEvent("handover", { detail: files }));
    target.scrollIntoView();
  } else {
    sessionStorage.setItem(handoverKey(panel), JSON.stringify(files));
    location.assign(siteUrl(`embed/${panel}/`));
  }
}

export class OwnFiles {
  /** Kept, so that a restarted worker gets them again. */
  inUse: Upload[] = [];
  private offered: Upload[] = [];
  private shown?: Understood | null;
  private readonly section: HTMLDetailsElement;

  constructor(
    private readonly root: HTMLElement,
    private readonly panel: PanelHandle,
    private readonly dataSets: Record<string, Record<string, string>>,
    private readonly send: (files: Upload[]) => void,
    private readonly refuse: (fault: string) => void,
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
    return this.inUse.every(({ dataSet }) => dataSet) ? (this.inUse[0]?.dataSet ?? "") : "";
  }

  /** For the next `open`. No name means the built-in data. Returns notes for the reader. */
  useDataSet(dataSet = ""): string[] {
    const isKnown = Object.hasOwn(this.dataSets, dataSet);
    const files = Object.entries(isKnown ? this.dataSets[dataSet] : {});
    this.inUse = files.map(([name, url]) => ({ name, content: siteUrl(url), dataSet }));
    this.offered = [];
    return dataSet && !isKnown ? [`This course has no data set “${dataSet}”.`] : [];
  }

  takeHandover(): void {
    const key = handoverKey(this.root.dataset.panel ?? "");
    try {
      const files: TextFile[] | null = JSON.parse(sessionStorage.getItem(key) ?? "null");
      sessionStorage.removeItem(key);
      if (files) this.load(files.map(upload));
    } catch {
      // With storage blocked, nothing can have been handed over.
    }
  }

  /** `understood` is a new object only when Python has made a new experiment. */
  show(names: string[], understood?: Understood | null): void {
    const known = [...this.offered.splice(0), ...this.inUse];
    if (understood === this.shown) return;
    this.shown = understood;
    this.inUse = names.flatMap((name) => known.find((file) => file.name === name) ?? []);
    for (const action of ["add-files", "clear-files"])
      find(this.section, `[data-action=${action}]`).hidden = !names.length;
    const area = find(this.section, ".understood");
    const focused = [...area.querySelectorAll("select")].indexOf(
      document.activeElement as HTMLSelectElement,
    );
    area.replaceChildren(...(understood ? this.describe(understood) : []));
    area.querySelectorAll("select")[focused]?.focus();
  }

  private async read(files: File[], alongside: Upload[] = []): Promise<void> {
    const large = files.find(({ size }) => size > MOST_BYTES);
    if (large)
      return this.refuse(`${large.name} is over the limit of 50 MB. The panel keeps what it had.`);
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
    this.send(files);
  }

  private describe({ facts, roles, columns }: Understood): HTMLElement[] {
    const list = html("ul", {}, ...facts.map((fact) => html("li", {}, fact)));
    if (!columns.length) return [list];
    const table = new Table("The columns");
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
    table.draw(["Column", "Role", "Examples", "Why"], rows);
    return [list, table.element];
  }

  private setRole(column: string, role: string): void {
    const key = column.replace(/[%;]/g, encodeURIComponent);
    const canRepeat = ["number", "category", "text", "ignored"].includes(role);
    const others = this.panel
      .text("roles")
      .split(";")
      .filter(
        (item) =>
          item &&
          item.slice(0, item.lastIndexOf(":")) !== key &&
          (canRepeat || !item.endsWith(`:${role}`)),
      );
    this.panel.set({ roles: [...others, `${key}:${role}`].join(";") });
  }
}
