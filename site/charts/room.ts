/** Where in the unit square a new point would have most room, for readers who do not point. */
export function roomiestPlace(points: number[][]): number[] {
  const steps = [0.1, 0.3, 0.5, 0.7, 0.9];
  const room = ([x, y]: number[]) => Math.min(...points.map(([a, b]) => Math.hypot(a - x, b - y)));
  return steps.flatMap((a) => steps.map((b) => [a, b])).sort((a, b) => room(b) - room(a))[0];
}
