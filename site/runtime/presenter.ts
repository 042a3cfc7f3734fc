// The presenter view: one panel, as large as the screen allows.

import { find } from "../charts/dom";

const WIDTH = 1100; // the figures are designed for this
const SMALLEST_SCALE = 1.25; // a tall panel scrolls, and does not shrink to fit

export function presenter(root: HTMLElement, redraw: () => void): () => void {
  const button = find(root, "[data-action=present]");
  let listening: AbortController | undefined;

  function fit(): void {
    root.style.removeProperty("--scale");
    redraw();
    const height = find(root, ".foot").offsetTop + 24;
    const scale = Math.min(innerWidth / WIDTH, Math.max(innerHeight / height, SMALLEST_SCALE));
    if (scale > 1) root.style.setProperty("--scale", String(scale));
    redraw();
  }

  function end(): void {
    listening?.abort();
    listening = undefined;
    root.classList.remove("presenting");
    root.style.removeProperty("--scale");
    button.textContent = "Present";
    if (document.fullscreenElement) document.exitFullscreen();
    redraw();
    button.focus();
  }

  function begin(): void {
    listening = new AbortController();
    const options = { signal: listening.signal };
    root.classList.add("presenting");
    button.textContent = "Close";
    // Where full screen is refused, the panel still fills the window.
    document.documentElement.requestFullscreen?.().catch(() => {});
    addEventListener("resize", fit, options);
    addEventListener("popstate", end, options);
    addEventListener("keydown", ({ key }) => key === "Escape" && end(), options);
    addEventListener("fullscreenchange", () => document.fullscreenElement || end(), options);
    fit();
  }

  return () => (listening ? end() : begin());
}
