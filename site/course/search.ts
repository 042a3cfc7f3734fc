// Search over the index that the build writes.

import MiniSearch from "minisearch";
import { find, html, write } from "../charts/dom";

interface Entry {
  id: number;
  url: string;
  title: string;
  text: string;
  place: string;
}

const MOST_RESULTS = 20;
const COMPOUND = /\p{L}+(?:[-–_]\p{L}+)+/gu;
const words = (text: string) => text.match(/[\p{L}\p{N}]+/gu) ?? [];

/** The part of a passage around its first match, with the matches marked. */
function excerpt(text: string, terms: string[]): (string | Node)[] {
  const pieces = text.split(/([\p{L}\p{N}]+(?:[-–_]\p{L}+)*)/u);
  const matches = (piece: string) =>
    [...words(piece), words(piece).join("")].some((word) => terms.includes(word.toLowerCase()));
  const start = Math.max(pieces.findIndex(matches) - 16, 0);
  const shown = pieces.slice(start, start + 64).map((x) => (matches(x) ? html("mark", {}, x) : x));
  return [start ? "…" : "", ...shown, start + 64 < pieces.length ? "…" : ""];
}

export async function openSearch(form: HTMLFormElement, url: URL): Promise<void> {
  const [field, status] = [find<HTMLInputElement>(form, "input"), find(form, ".note")];
  form.onsubmit = (event) => event.preventDefault();
  field.value ||= url.searchParams.get("q")?.slice(0, 200) ?? "";
  field.focus();
  let entries: Entry[];
  try {
    entries = await (await fetch(form.dataset.index ?? "")).json();
  } catch {
    return write(status, "The index could not be loaded. Reload the page to try again.");
  }
  const index = new MiniSearch<Entry>({
    fields: ["title", "text"],
    // “over-smoothing” is also found as one word.
    tokenize: (text) => [
      ...words(text),
      ...(text.match(COMPOUND) ?? []).map((x) => words(x).join("")),
    ],
    searchOptions: {
      tokenize: words,
      boost: { title: 4 },
      prefix: true,
      fuzzy: 0.15,
      combineWith: "AND",
    },
  });
  index.addAll(entries);

  function show(): void {
    const found = index.search(field.value);
    const items = found.slice(0, MOST_RESULTS).map(({ id, terms }) => {
      const { url, title, text, place } = entries[id];
      const heading = [html("a", { href: url }, title), " ", html("small", {}, place)];
      return html("li", {}, ...heading, html("p", {}, ...excerpt(text, terms)));
    });
    find(form, "ol").replaceChildren(...items);
    const count = found.length ? `Passages found: ${found.length}.` : "Nothing was found.";
    write(status, field.value.trim() && count);
  }

  field.oninput = show;
  field.onchange = () => {
    if (form.closest("main"))
      history.replaceState(history.state, "", `?${new URLSearchParams({ q: field.value })}`);
  };
  show();
}
