// A figure as one image. Drawings and text stay vectors, and canvases are embedded as pixels.

import { html, svg as make, set } from "../charts/dom";
import { paint } from "../charts/measure";

const MARGIN = 16;
const PAINT =
  "fill stroke stroke-width stroke-dasharray stroke-linecap stroke-linejoin opacity paint-order text-anchor font-family font-size font-weight";
const CONTROLS =
  ".tools, .modes:not(.chips), .below .chips, .zoom, .layer, .session, .messages, select, [type=range]";

/** Other programs know neither the page's style sheet nor its colour functions. */
function plain(colour: string): string {
  return colour.replace(
    /color\(srgb (\S+) (\S+) ([^ )]+)[^)]*\)/,
    (_, ...parts) => `rgb(${parts.slice(0, 3).map((part) => Math.round(255 * part))})`,
  );
}

function standalone(drawing: SVGSVGElement): SVGElement {
  const copy = drawing.cloneNode(true) as SVGElement;
  const originals = drawing.querySelectorAll("*");
  copy.querySelectorAll("*").forEach((element, index) => {
    const [original, style] = [originals[index], getComputedStyle(originals[index])];
    for (const name of PAINT.split(" "))
      element.setAttribute(name, plain(style.getPropertyValue(name)));
    const canvas = original.matches("foreignObject") && original.querySelector("canvas");
    if (!canvas) return;
    const box = Object.fromEntries(
      ["x", "y", "width", "height"].map((name) => [name, original.getAttribute(name) ?? 0]),
    );
    element.replaceWith(
      make("image", { ...box, href: canvas.toDataURL(), style: "clip-path: circle()" }),
    );
  });
  return set(copy, { overflow: "visible" });
}

function* shapes(node: Node, origin: DOMRect): Generator<SVGElement> {
  const place = ({ x, y, width, height }: DOMRect) => ({
    x: x - origin.x + MARGIN,
    y: y - origin.y + MARGIN,
    width,
    height,
  });
  const label = (
    text: string,
    box: DOMRect,
    { color, fontFamily, fontSize, fontWeight }: CSSStyleDeclaration,
  ) => {
    const { x, y, height } = place(box);
    const font = { "font-family": fontFamily, "font-size": fontSize, "font-weight": fontWeight };
    return make(
      "text",
      { x, y: y + height / 2 + 0.35 * Number.parseFloat(fontSize), fill: color, ...font },
      text,
    );
  };
  if (node instanceof Text && node.parentElement) {
    const [range, style] = [new Range(), getComputedStyle(node.parentElement)];
    const frame =
      (
        node.parentElement.closest(".scrolls") ?? node.parentElement.closest(".figure")
      )?.getBoundingClientRect() ?? origin;
    // A long table's rows pass under its total.
    const total = node.parentElement.closest("tbody")?.nextElementSibling?.getBoundingClientRect();
    const bottom = Math.min(frame.bottom, total?.top ?? Infinity);
    for (const { 0: word, index } of node.data.matchAll(/\S+/g)) {
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      const box = range.getBoundingClientRect();
      if (box.top >= frame.top - 2 && box.bottom <= bottom + 2) yield label(word, box, style);
    }
  }
  if (!(node instanceof Element) || node.matches(CONTROLS)) return;
  const [box, style] = [node.getBoundingClientRect(), getComputedStyle(node)];
  if (style.display !== "contents" && !node.checkVisibility()) return;
  if (node instanceof SVGSVGElement) {
    yield set(standalone(node), place(box));
  } else if (node instanceof HTMLCanvasElement) {
    yield make("image", { ...place(box), href: node.toDataURL(), preserveAspectRatio: "none" });
  } else if (node instanceof HTMLInputElement) {
    yield label(node.value, box, style);
  } else {
    const isFilled =
      style.backgroundColor !== "rgba(0, 0, 0, 0)" && !node.parentElement?.closest(".scrolls");
    if (isFilled) yield make("rect", { ...place(box), fill: plain(style.backgroundColor) });
    for (const child of node.childNodes) yield* shapes(child, origin);
  }
}

export function svg(figure: HTMLElement): Blob {
  const origin = figure.getBoundingClientRect();
  const size = {
    width: Math.ceil(origin.width) + 2 * MARGIN,
    height: Math.ceil(origin.height) + 2 * MARGIN,
  };
  const image = make(
    "svg",
    size,
    make("rect", { ...size, fill: paint("paper") }),
    ...shapes(figure, origin),
  );
  return new Blob([new XMLSerializer().serializeToString(image)], { type: "image/svg+xml" });
}

export async function png(figure: HTMLElement): Promise<Blob> {
  const image = html("img", { src: URL.createObjectURL(svg(figure)) });
  await image.decode();
  const canvas = new OffscreenCanvas(2 * image.width, 2 * image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}
