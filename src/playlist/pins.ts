import { cached } from "../core/cached.js";
import type { ListSteers, Steer } from "../graph/steers.js";
import type { Scored } from "../ranking/recommender.js";
import type { ListItem } from "./select.js";

/** This many of the newest pins claim their artist's share and their song before anything else. Older ones wait their turn. */
const RESERVED_PINS = 100;
/** Pins are scored this many at a time, once fewer than `PINS_IN_SIGHT` are left. That is more than any spacing spans. */
const PINS_SCORED = 64;
const PINS_IN_SIGHT = 25;

/** The pins on a list, and how to give some entities their scores in it. */
export interface Pins {
  steers: ListSteers;
  score: (entities: number[]) => Iterable<Scored>;
}

/**
 * Gives each pin a place of its own, in that order. The newest has the place that several ask for, and the others take
 * the next places that no pin asks for.
 */
function* placed(
  steers: ListSteers,
  admits: (entity: number) => boolean,
): Generator<[number, number], undefined> {
  const take = (queue: Iterator<Steer, undefined>): Steer | undefined => {
    for (let pin; (pin = queue.next().value);) if (admits(pin.entity)) return pin;
    return undefined;
  };
  const displaced: Iterator<Steer, undefined>[] = [];
  for (let place = 1; place <= steers.highestValue || displaced.length > 0; place++) {
    const asking = steers.asking(place);
    let pin = take(asking);
    if (pin) displaced.push(asking);
    while (!pin && displaced.length > 0) if (!(pin = take(displaced[0]))) displaced.shift();
    if (pin) yield [pin.entity, place];
  }
}

/** The pins that a list has yet to reach. */
export class PinQueue {
  /** The next ones, by place. */
  readonly coming: ListItem[] = [];
  private readonly rest: Generator<[entity: number, place: number], undefined>;

  constructor(
    private readonly pins: Pins,
    admits: (entity: number) => boolean,
  ) {
    const verdicts = new Map<number, boolean>();
    const admitsOnce = (entity: number): boolean => cached(verdicts, entity, () => admits(entity));
    for (const { entity } of pins.steers.newest(RESERVED_PINS)) admitsOnce(entity);
    this.rest = placed(pins.steers, admitsOnce);
    this.refill();
  }

  shift(): ListItem | undefined {
    const pin = this.coming.shift();
    if (this.coming.length < PINS_IN_SIGHT) this.refill();
    return pin;
  }

  private refill(): void {
    const places = new Map<number, number>();
    for (let next; places.size < PINS_SCORED && (next = this.rest.next().value);) places.set(...next);
    if (places.size === 0) return;
    const items = Array.from(this.pins.score([...places.keys()]), ({ entity, score }) => ({
      entity,
      score,
      pinnedAt: places.get(entity)!,
      fallback: false,
    }));
    this.coming.push(...items.sort((a, b) => a.pinnedAt - b.pinnedAt));
  }
}
