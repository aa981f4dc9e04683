import { pointAt } from "./ball";
import { COPIES, POINT_BYTES } from "./job";
import { ANCHOR, stepBytes } from "./sampling";

// Where `WORK` keeps what is known of four candidates.
export const APART: usize = 0; // s
export const GAP: usize = 16; // b
export const SINH: usize = 32;
export const SLOPE: usize = 48; // exp d at first; then the slope of the loss in d, up to a factor
export const POINT: usize = 64; // its number at first; then where to write it, which is `GRADIENT` if it rests
export const AWAY: usize = 80; // v gains AWAY · (v − u) + OUT · v, and the anchor's w gains PULL · (v − u)
export const OUT: usize = 96;
export const PULL: usize = 112;
export const WORK_BYTES: usize = 128;

/**
 * A step works from copies, the anchor's first, and overwrites the points. Each write is then a sound point, even
 * if another thread moved it meanwhile or the step drew it twice. Adding a stale move could throw it out of the ball.
 */
export function copyPoints(step: usize): void {
  for (let listed = step + ANCHOR, end = step + stepBytes(), to = COPIES; listed < end; listed += 4) {
    let from = pointAt(load<u32>(listed));
    const last = to + POINT_BYTES;
    do {
      v128.store(to, v128.load(from));
      v128.store(to, v128.load(from, 16), 16);
      v128.store(to, v128.load(from, 32), 32);
      v128.store(to, v128.load(from, 48), 48);
      from += 64;
    } while ((to += 64) < last);
  }
}

export function copyOf(candidate: u32): usize {
  return COPIES + (candidate + 1) * POINT_BYTES;
}
