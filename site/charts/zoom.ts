import { select } from "d3-selection";
import { zoom, zoomIdentity, zoomTransform } from "d3-zoom";

export interface Zoomer {
  scale(factor: number): void;
  pan(x: number, y: number): void;
  reset(): void;
}

export function zoomer(
  canvas: HTMLCanvasElement,
  moved: (view: { k: number; x: number; y: number }) => void,
): Zoomer {
  const target = select(canvas);
  let zoomedIn = false;
  const behaviour = zoom<HTMLCanvasElement, unknown>()
    .scaleExtent([1, 32])
    // Until the reader zooms in, the wheel and a single finger still scroll the page.
    .filter(
      (event) =>
        zoomedIn || event.ctrlKey || event.touches?.length > 1 || event.type === "dblclick",
    )
    .duration(0)
    .constrain((view, [, [width, height]]) =>
      view.translate(
        (Math.min(0, Math.max(view.x, width * (1 - view.k))) - view.x) / view.k,
        (Math.min(0, Math.max(view.y, height * (1 - view.k))) - view.y) / view.k,
      ),
    )
    .on("zoom", ({ transform }) => {
      zoomedIn = transform.k > 1;
      canvas.style.touchAction = zoomedIn ? "none" : "pan-y";
      moved(transform);
    });
  target.call(behaviour);
  return {
    scale: (factor) => behaviour.scaleBy(target, factor),
    reset: () => behaviour.transform(target, zoomIdentity),
    pan(x, y) {
      const { k } = zoomTransform(canvas);
      behaviour.translateBy(target, x / k, y / k);
    },
  };
}
