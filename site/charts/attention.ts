// One node's attention as arrows into it. Graph attention and the Transformer share this look.

import { share } from "./format";
import type { EdgeMark } from "./graph";

/** `weights[i]` is what `receiver` gives to `senders[i]`. */
export function attentionArrows(
  receiver: number,
  senders: number[],
  weights: ArrayLike<number>,
  numbered: (sender: number) => boolean,
): EdgeMark[] {
  return senders.map((from, index) => ({
    from,
    to: receiver,
    arrow: true,
    colour: "model",
    width: 0.7 + 7 * weights[index],
    opacity: 0.3 + 0.7 * Math.sqrt(weights[index]),
    text: numbered(from) ? share(weights[index], 0) : undefined,
  }));
}

/** Place `index` of `count` on a circle, clockwise from the top, within the unit square. */
export function onCircle(index: number, count: number): { x: number; y: number } {
  const angle = (2 * Math.PI * index) / count;
  return { x: 0.5 + 0.5 * Math.sin(angle), y: 0.5 - 0.5 * Math.cos(angle) };
}
