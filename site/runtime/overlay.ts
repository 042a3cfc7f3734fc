// Search and the glossary, over the page. Each is a real page too, whose content is borrowed.

import { button, find, html } from "../charts/dom";
import { showTarget } from "./places";

export const isOverlaid = ({ pathname }: URL) => /\/(search|glossary)\.html$/.test(pathname);

export class Overlay {
  private readonly body = html("div");
  private readonly dialog: HTMLDialogElement;
  private readonly contents = new Map<string, HTMLElement>();

  constructor() {
    // Opening adds an entry to the history, so that Back closes it too.
    const close = () => {
      this.hide();
      history.back();
    };
    const closer = button("Close", close, { class: "close" });
    this.dialog = html("dialog", { class: "overlay" }, html("div", {}, closer, this.body));
    this.dialog.onclick = ({ target }) => target === this.dialog && close();
    // A search field would take the first Escape to clear itself.
    this.dialog.onkeydown = (event) => {
      if (event.key !== "Escape") return;
      event.preventDefault();
      close();
    };
    this.dialog.oncancel = (event) => {
      event.preventDefault();
      close();
    };
  }

  has({ pathname }: URL): boolean {
    return this.contents.has(pathname);
  }

  async show(url: URL, page?: Document): Promise<void> {
    const isNew = page && !this.has(url);
    if (isNew) this.contents.set(url.pathname, html("div", {}, ...find(page, "main").childNodes));
    const content = this.contents.get(url.pathname);
    if (!content) return;
    this.body.replaceChildren(content);
    this.dialog.ariaLabel = find(content, "h1").textContent;
    if (!this.dialog.open) document.body.appendChild(this.dialog).showModal();
    if (!showTarget(content, url.hash)) this.dialog.scrollTo(0, 0);
    const form = content.querySelector<HTMLFormElement>("form.search");
    form?.querySelector("input")?.focus();
    if (form && isNew) (await import("../course/search")).openSearch(form, url);
  }

  hide(): void {
    this.dialog.close();
    this.dialog.remove();
  }
}
