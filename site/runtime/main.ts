import { forgetMeasurements } from "../charts/measure";
import { openCourse } from "../course/course";
import { keepVisited } from "../offline/keeper";
import { swapPagesInPlace } from "./navigation";
import { Panel } from "./panel";
import { lab } from "./python";
import { offerThemes } from "./theme";

let panels = new Map<string, Panel>();
let visit = new AbortController();

async function openPage(): Promise<void> {
  const roots = [...document.querySelectorAll<HTMLElement>("[data-panel]")];
  if (roots.length) lab.prepare();
  const opening = roots.map((root) => new Panel(root));
  panels = new Map(opening.map((panel) => [panel.name, panel]));
  visit = new AbortController();
  openCourse(panels, visit.signal);
  // The figures come first, so that on a slow line they do not compete with Python's download.
  const show = async (panel: Panel) => {
    if (lab.isRunning) panel.open();
    await panel.showFirstFigure();
    performance.mark("first-figure");
    panel.open();
  };
  const page = location.href;
  Promise.all(opening.map((panel) => panel.answered)).then(() => keepVisited(page));
  await Promise.all(opening.map(show));
}

function closePage(): void {
  for (const panel of panels.values()) panel.close();
  panels.clear();
  visit.abort();
}

function redrawPanels(): void {
  forgetMeasurements();
  for (const panel of panels.values()) panel.drawNow();
}

if (document.documentElement.dataset.scripts === "on") {
  offerThemes(redrawPanels);
  addEventListener("resize", redrawPanels);
  addEventListener("beforeprint", () => {
    for (const { root } of panels.values())
      root.style.setProperty("--screen-width", String(root.offsetWidth));
  });
  swapPagesInPlace(closePage, openPage);
  openPage();
}
