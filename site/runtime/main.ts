import { forgetMeasurements } from "../charts/measure";
import { swapPagesInPlace } from "./navigation";
import { Panel } from "./panel";
import { prepareWorker } from "./python";
import { offerThemes } from "./theme";

let panels: Panel[] = [];

async function openPanels(): Promise<void> {
  const opening = [...document.querySelectorAll<HTMLElement>("[data-panel]")].map(
    (root) => new Panel(root),
  );
  panels = opening;
  if (opening.length) prepareWorker();
  // The figures come first, so that on a slow line they do not compete with Python's download.
  const show = async (panel: Panel) => {
    await panel.showFirstFigure();
    performance.mark("first-figure");
    panel.open();
  };
  await Promise.all(opening.map(show));
}

function closePanels(): void {
  for (const panel of panels.splice(0)) panel.close();
}

function redrawPanels(): void {
  forgetMeasurements();
  for (const panel of panels) panel.redraw();
}

offerThemes(redrawPanels);
addEventListener("resize", redrawPanels);
swapPagesInPlace(closePanels, openPanels);
openPanels();
