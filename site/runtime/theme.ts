// The theme follows the system until the reader picks one. `early.ts` applies a stored choice.

import { store } from "./stored";

export function offerThemes(changed: () => void): void {
  const { dataset } = document.documentElement;
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  systemIsDark.addEventListener("change", changed);
  document.querySelector("[data-action=theme]")?.addEventListener("click", () => {
    const isDark = dataset.theme ? dataset.theme === "dark" : systemIsDark.matches;
    dataset.theme = isDark ? "light" : "dark";
    changed();
    store("theme", dataset.theme);
  });
  // Paper is white, and canvases keep the colours that they were drawn in.
  for (const event of ["beforeprint", "afterprint"]) {
    addEventListener(event, () => {
      document.documentElement.toggleAttribute("data-printing", event === "beforeprint");
      changed();
    });
  }
}
