// Sizes and colours as the browser worked them out, remembered because asking is slow.

export type Rgb = [number, number, number];

let widths = new WeakMap<Element, number>();
const colours = new Map<string, Rgb>();

/** Call when the window's size, the theme or a figure's layout changes. */
export function forgetMeasurements(): void {
  widths = new WeakMap();
  colours.clear();
}

export function widthOf(element: Element): number {
  const width = widths.get(element) || element.clientWidth;
  widths.set(element, width);
  return width;
}

/** A colour of `styles/theme.css`, for drawing on a canvas. */
export function rgb(name: string): Rgb {
  let colour = colours.get(name);
  if (!colour) {
    // Custom properties come back unresolved, so let a real property pick light or dark.
    const { style } = document.head;
    style.color = `var(--${name})`;
    colour = getComputedStyle(document.head).color.match(/\d+/g)?.slice(0, 3).map(Number) as Rgb;
    colours.set(name, colour);
  }
  return colour;
}

export function paint(name: string, opacity = 1): string {
  return `rgb(${rgb(name).join(" ")} / ${opacity})`;
}

/** Clear a canvas, and size it so that one unit is one CSS pixel on any screen. */
export function freshCanvas(canvas: HTMLCanvasElement, width: number, height: number) {
  const density = Math.min(devicePixelRatio, 2);
  const [across, down] = [Math.round(width * density), Math.round(height * density)];
  if (canvas.width !== across || canvas.height !== down)
    [canvas.width, canvas.height] = [across, down];
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.reset(); // in print, clearRect would paint white over what is beneath
  context.setTransform(density, 0, 0, density, 0, 0);
  return context;
}

export function pointerIn(element: Element, event: MouseEvent): [number, number] {
  const box = element.getBoundingClientRect();
  const scale = Number(getComputedStyle(element).getPropertyValue("--scale")) || 1; // in Present
  return [(event.clientX - box.left) / scale, (event.clientY - box.top) / scale];
}
