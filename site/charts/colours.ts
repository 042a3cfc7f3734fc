// Colours by meaning. Their values are in `styles/theme.css`.

const CLASS_COLOURS = 8;

export function classColour(index: number): string {
  return `class-${index % CLASS_COLOURS}`;
}

/** Colours repeat if there are more groups. A group below zero has none. */
export function groupColour(colours: string[], group = 0): string | undefined {
  return group < 0 ? undefined : colours[group % colours.length];
}

export function signColour(value: number): string {
  return value < 0 ? "negative" : "positive";
}

/** For SVG and HTML: a colour at `strength` from 0 (the paper) to 1. */
export function css(name: string, strength = 1): string {
  if (strength >= 1) return `var(--${name})`;
  return `color-mix(in srgb, var(--${name}) ${Math.round(100 * strength)}%, var(--paper))`;
}
