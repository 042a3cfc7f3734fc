// A panel's errors and notes. They appear beside whatever the reader last used.

import { find, html } from "../charts/dom";

export class Messages {
  private readonly box: HTMLElement;
  private readonly toolbar: HTMLElement;
  private cause?: Element;
  private shown = JSON.stringify(["", []]);

  constructor(private readonly root: HTMLElement) {
    [this.box, this.toolbar] = [find(root, ".messages"), find(root, ".toolbar")];
    const note = ({ type, target }: Event) => {
      const isFile = type === "drop" || type === "paste";
      if ((target as Element).closest("summary")) return;
      this.cause = isFile ? find(root, ".own .tools") : (target as Element);
    };
    for (const name of ["click", "input", "change", "drop", "paste"])
      root.addEventListener(name, note, true);
    // Closing a fold must not hide a message.
    const rescue = () => this.box.closest("details:not([open])") && this.toolbar.after(this.box);
    root.addEventListener("toggle", rescue, true);
  }

  /** What comes next was caused from outside the panel. */
  forgetCause(): void {
    this.cause = undefined;
  }

  show(error: string, notes: string[]): void {
    if (!this.root.contains(this.box)) this.toolbar.after(this.box); // its chart has gone
    // Writing the same words again would make a screen reader repeat them.
    if (this.shown === JSON.stringify([error, notes])) return;
    this.shown = JSON.stringify([error, notes]);
    this.box.replaceChildren(
      ...(error ? [html("p", { class: "error", role: "alert" }, error)] : []),
      ...notes.map((note) => html("p", { role: "alert" }, note)),
    );
    const hasAny = this.box.hasChildNodes();
    this.place(hasAny && this.cause?.isConnected ? this.cause : this.toolbar);
    const { top, bottom } = this.root.getBoundingClientRect();
    if (hasAny && this.cause && top < innerHeight && bottom > 0)
      this.box.scrollIntoView({ block: "nearest" });
  }

  private place(cause: Element): void {
    const part = cause.closest(".figure > .part");
    const beside = cause.closest(".more .control, .foot .tools, .understood, .presets");
    if (part) part.append(this.box);
    else (beside ?? this.toolbar).after(this.box);
    const fold = this.box.closest("details");
    if (fold?.hidden) this.toolbar.after(this.box);
    else if (fold) fold.open = true;
  }
}
