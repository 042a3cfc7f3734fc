// The buttons under "Share and save".

import { find, html } from "../charts/dom";
import { siteUrl } from "./config";
import type { Texts } from "./protocol";
import { save } from "./save";
import type { PanelHandle } from "./view";

export function offerExports(
  root: HTMLElement,
  panel: PanelHandle,
  link: (isEmbed: boolean) => Texts,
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
  function withSettings(page: string, isEmbed: boolean): string {
    const url = new URL(page, location.href);
    for (const [setting, text] of Object.entries(link(isEmbed)))
      url.searchParams.set(`${name}.${setting}`, text);
    return url.href;
  }

  /** The text stays on show, for where the clipboard is not allowed. */
  async function copy(text: string): Promise<void> {
    const output = find(root, ".foot output");
    output.replaceChildren(html("code", {}, text));
    await navigator.clipboard?.writeText(text).then(
      () => output.prepend("Copied. It holds the settings, and not your files."),
      () => {},
    );
  }

  panel.handle("copy-link", () => copy(withSettings(`${location.pathname}#${name}`, false)));
  panel.handle("embed", () => {
    const frame = html("iframe", {
      src: withSettings(siteUrl(`embed/${name}/`), true),
      title: find(root, `#${name}-title`).textContent ?? "",
      width: "100%",
      height: Math.min(find(root, ".foot").offsetTop + 120, 1200),
      style: "border: 0",
      allow: "fullscreen; clipboard-write",
      loading: "lazy",
    });
    copy(frame.outerHTML);
  });
}
