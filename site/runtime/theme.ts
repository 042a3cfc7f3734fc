// The theme follows the system until the reader picks one. `base.html` applies a stored choice.

export function offerThemes(changed: () => void): void {
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  systemIsDark.addEventListener("change", changed);
  document.querySelector("[data-action=theme]")?.addEventListener("click", () => {
    const { dataset } = document.documentElement;
    const isDark = dataset.theme ? dataset.theme === "dark" : systemIsDark.matches;
    dataset.theme = isDark ? "light" : "dark";
    changed();
    try {
      localStorage.setItem("graph-lab-theme", dataset.theme);
    } catch {
      // With storage blocked, the choice lasts for this visit.
    }
  });
}
