// Each chapter is a real page, but a link to one swaps the content in place. So Python lives on,
// and a page that the reader comes back to is the very one that they left.

import { find } from "../charts/dom";
import { isOverlaid, Overlay } from "./overlay";
import { leavePlace, rememberPlaces, returnToPlace, showTarget } from "./places";
import { dropUnwrittenSettings, flushSettings } from "./url";

export interface Life {
  /** The page is in the document. `byLink` is false after Back or Forward. */
  enter(byLink: boolean): Promise<void>;
  leave(): void;
}

interface Page {
  title: string;
  parts: Element[];
  life: Life;
}

const PARTS = ["main", "header nav"];

export async function swapPagesInPlace(bringToLife: () => Life): Promise<void> {
  const pathOf = ({ pathname }: URL | Location) => pathname.replace(/\/$/, "/index.html");
  const read = (source: Document): Page => ({
    title: source.title,
    parts: PARTS.flatMap((part) => source.querySelector(part) ?? []),
    life: bringToLife(),
  });
  let shown: Page | undefined = read(document);
  const pages = new Map([[pathOf(location), shown]]);
  const overlay = new Overlay();
  let latest = 0;

  async function go(url: URL, byLink: boolean): Promise<void> {
    const ticket = ++latest;
    let page = pages.get(pathOf(url));
    if (!page) {
      const fetched = await fetchPage(url);
      if (ticket !== latest) return;
      if (!fetched) return byLink ? location.assign(url) : location.reload();
      document.head.append(...fetched.querySelectorAll("link[rel=modulepreload]"));
      page = read(fetched);
      pages.set(pathOf(url), page);
    }
    if (byLink) {
      flushSettings();
      leavePlace();
      const isThere = history.state?.overlay || url.href === location.href;
      history[isThere ? "replaceState" : "pushState"](null, "", url);
    }
    overlay.hide();
    find(document, "header details").removeAttribute("open");
    if (page !== shown) {
      shown?.life.leave();
      shown = page;
      document.title = page.title;
      for (const [at, part] of page.parts.entries()) find(document, PARTS[at]).replaceWith(part);
      find(document, "main").focus({ preventScroll: true });
    }
    await page.life.enter(byLink);
    if (ticket !== latest) return;
    if (!returnToPlace() && !showTarget(document, url.hash)) scrollTo(0, 0);
    if (history.state?.overlay) cover(new URL(history.state.overlay));
  }

  async function cover(url: URL): Promise<void> {
    const ticket = ++latest;
    const page = overlay.has(url) ? undefined : await fetchPage(url);
    if (ticket !== latest) return;
    if (!page && !overlay.has(url)) return location.assign(url);
    flushSettings();
    const state = { ...history.state, overlay: url.href };
    history[history.state?.overlay ? "replaceState" : "pushState"](state, "");
    find(document, "header details").removeAttribute("open");
    overlay.show(url, page);
  }

  rememberPlaces();
  const hasHeader = document.querySelector("header nav");
  document.addEventListener("click", (event) => {
    const link = (event.target as Element).closest("a");
    const modified = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
    if (!hasHeader || !link || modified || link.target || link.origin !== location.origin) return;
    const url = new URL(link.href);
    const isSibling = new URL(".", url).href === new URL(".", location.href).href;
    if (!isSibling || !pathOf(url).endsWith(".html")) return;
    event.preventDefault();
    if (isOverlaid(url) && pathOf(url) !== pathOf(location)) cover(url);
    else go(url, true);
  });
  addEventListener("popstate", () => {
    if (!hasHeader) return;
    leavePlace();
    dropUnwrittenSettings();
    if (pages.get(pathOf(location)) !== shown) {
      shown?.life.leave();
      shown = undefined;
    }
    go(new URL(location.href), false);
  });
  await shown.life.enter(false);
  if (latest) return;
  returnToPlace();
  if (history.state?.overlay) cover(new URL(history.state.overlay));
}

/** Undefined too for a page from another build, which needs that build's scripts. */
async function fetchPage(url: URL): Promise<Document | undefined> {
  const text = await fetch(url)
    .then((response) => response.text())
    .catch(() => "");
  const page = new DOMParser().parseFromString(text, "text/html");
  const buildOf = (source: Document) => source.getElementById("lab-config")?.textContent;
  return buildOf(page) === buildOf(document) ? page : undefined;
}
