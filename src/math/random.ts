/** Yields numbers from 0 up to, not including, 1. */
export type Random = () => number;

const TWO_TO_32 = 2 ** 32;

/** The sfc32 generator. Any safe integer is a seed, and neighbouring seeds give unrelated streams. */
export function seededRandom(seed: number): Random {
  // A typed array keeps the state unboxed.
  const state = Int32Array.of(0x9e3779b9, seed, seed / TWO_TO_32, 1);
  const next = (): number => {
    const result = (state[0] + state[1] + state[3]++) | 0;
    state[0] = state[1] ^ (state[1] >>> 9);
    state[1] = state[2] + (state[2] << 3);
    state[2] = ((state[2] << 21) | (state[2] >>> 11)) + result;
    return (result >>> 0) / TWO_TO_32;
  };
  for (let round = 0; round < 15; round++) next();
  return next;
}

/** A 32-bit seed from text, by FNV-1a. For spreading choices, not for secrets. */
export function seedFromText(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash >>> 0;
}

/** A standard normal draw, by the Box-Muller transform. */
export function randomNormal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

/** Shuffles in place, by Fisher-Yates. */
export function shuffle<List extends { length: number; [at: number]: unknown }>(
  list: List,
  random: Random,
): List {
  for (let last = list.length - 1; last > 0; last--) {
    const other = Math.floor(random() * (last + 1));
    const item = list[last];
    list[last] = list[other];
    list[other] = item;
  }
  return list;
}
