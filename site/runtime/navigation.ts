// Each chapter is a real page, but a link to one swaps the content in place, so Python lives on.

import { find } from "../charts/dom";
import { dropUnwrittenSettings, flushSettings } from "./url";

const PRELOADS = "link[rel=modulepreload]";

export function swapPagesInPlace(leaving: () => void, arrived: () => Promise<void>): void {
  let shown = location.pathname;
  let latest = 0;

  async function go(url: string, isNew: boolean): Promise<void> {
    const ticket = ++latest;
    const page = await fetchPage(url);
    if (ticket !== latest) return;
    // A page from another build needs that build's scripts.
    if (!page || buildOf(page) !== buildOf(document))
      return isNew ? location.assign(url) : location.reload();
    if (isNew) {
      flushSettings();
      history.replaceState({ scrollY }, "");
      history.pushState(null, "", url);
    }
    dropUnwrittenSettings();
    leaving();
    shown = location.pathname;
    document.title = page.title;
    for (const link of document.querySelectorAll(PRELOADS)) link.remove();
    document.head.append(...page.querySelectorAll(PRELOADS));
    for (const part of ["main", "header nav"]) find(document, part).replaceWith(find(page, part));
    find(document, "main").focus({ preventScroll: true });
    await arrived();
    const target = document.getElementById(location.hash.slice(1));
    if (target && isNew) target.scrollIntoView();
    else scrollTo(0, history.state?.scrollY ?? 0);
  }

  document.addEventListener("click", (event) => {
    const link = (event.target as Element).closest("a");
    const modified = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
    if (!link || modified || link.target || link.origin !== location.origin) return;
    const isSibling = link.href.startsWith(new URL(".", location.href).href);
    if (!isSibling || !link.pathname.endsWith(".html") || link.pathname === shown) return;
    event.preventDefault();
    go(link.href, true);
  });
  addEventListener("popstate", () => {
    if (location.pathname === shown) return;
    leaving();
    dropUnwrittenSettings();
    shown = "";
    go(location.href, false);
  });
}

function buildOf(page: Document): string | null | undefined {
  return page.getElementById("lab-config")?.textContent;
}

async function fetchPage(url: string): Promise<Document | undefined> {
  const text = await fetch(url)
    .then((response) => response.text())
    .catch(() => undefined);
  return text === undefined ? undefined : new DOMParser().parseFromString(text, "text/html");
}
