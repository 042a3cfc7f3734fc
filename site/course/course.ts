// Brings to life whatever the page has of a course: questions, cells, suggestions, home and search.

import { saveThroughCache } from "../runtime/save";
import { Cell } from "./cell";
import { openExercise } from "./exercises";
import { openHome } from "./home";
import { offerExport, warnIfAtRisk } from "./keeping";
import type { Panels, Refresh } from "./page";
import { CHANGED, detail, keepDetail, warnIfBlocked } from "./progress";
import { openQuestion } from "./questions";
import { suggest } from "./suggestions";

const each = <E extends HTMLElement>(selector: string) => [
  ...document.querySelectorAll<E>(selector),
];

/** Remember the last heading that the reader has passed. */
function followPlace(page: string, signal: AbortSignal): void {
  let timer = 0;
  const note = () => {
    const passed = each("main > h2[id]").findLast(
      (heading) => heading.getBoundingClientRect().top < innerHeight / 2,
    );
    if (passed) keepDetail("place", `${page}#${passed.id}`);
  };
  const soon = () => {
    clearTimeout(timer);
    timer = setTimeout(note, 200);
  };
  if (detail("place").split("#")[0] !== page) keepDetail("place", page);
  addEventListener("scroll", soon, { signal, passive: true });
  signal.addEventListener("abort", () => {
    clearTimeout(timer);
    note();
  });
}

/** Call the result whenever the reader comes to this page, with a signal for when they leave. */
export function openCourse(panels: Panels): (signal: AbortSignal) => void {
  if (each(".embed").length) return () => {};
  warnIfBlocked();
  const cells = each("[data-cell]").map((root) => new Cell(root, panels));
  const refreshes: Refresh[] = [
    ...cells.map((cell) => () => cell.showStored()),
    ...each<HTMLFormElement>("[data-quiz], [data-prediction]").map(openQuestion),
    ...each("[data-exercise]").map((root) => openExercise(root, panels)),
    ...each("#resume").map(() => openHome(panels)),
    ...each("[data-action=export-progress]").map(offerExport),
    ...each("#at-risk").map(warnIfAtRisk),
  ];
  for (const button of each("[data-try]")) button.onclick = () => suggest(button, panels);
  for (const link of each<HTMLAnchorElement>("a[href^='notebooks/']")) saveThroughCache(link);
  for (const form of each<HTMLFormElement>("form.search"))
    import("./search").then(({ openSearch }) => openSearch(form, new URL(location.href)));
  return (signal) => {
    for (const refresh of refreshes) {
      refresh();
      addEventListener(CHANGED, refresh, { signal });
    }
    for (const cell of cells) signal.addEventListener("abort", () => cell.leave());
    for (const title of each("[data-chapter]")) followPlace(title.dataset.chapter ?? "", signal);
  };
}
