// The buttons under "Share and save".

import { find } from "../charts/dom";
import type { Texts } from "./protocol";
import { save } from "./save";
import type { PanelHandle } from "./view";

export function offerExports(
  root: HTMLElement,
  panel: PanelHandle,
  changed: () => Texts,
  askPython: (what: string) => void,
): void {
  const name = root.dataset.panel;
  for (const what of ["results", "weights", "script"])
    panel.handle(`export-${what}`, () => askPython(what));
  for (const kind of ["png", "svg"] as const) {
    panel.handle(`save-${kind}`, async () => {
      const snapshot = await import("./snapshot");
      save(`${name}.${kind}`, await snapshot[kind](find(root, ".figure")));
    });
  }
  panel.handle("copy-link", async () => {
    const url = new URL(`${location.pathname}#${name}`, location.href);
    for (const [setting, text] of Object.entries(changed()))
      url.searchParams.set(`${name}.${setting}`, text);
    const output = find(root, "output");
    output.textContent = url.href; // it stays on show where the clipboard is not allowed
    await navigator.clipboard?.writeText(url.href).then(
      () => output.replaceChildren("Copied. A link holds the settings, and not your files."),
      () => {},
    );
  });
}
