import { cached } from "../core/cached.js";
import type { Graph } from "../graph/graph.js";
import { songOf } from "../graph/songs.js";
import type { Scored, Seed } from "../ranking/recommender.js";
import { PinQueue, type Pins } from "./pins.js";
import { itemFilter, type BusinessRules, type RuleName } from "./rules.js";

export interface ListItem extends Scored {
  /** The place, from 1, at which an editor pinned it. */
  pinnedAt?: number;
  /** The factor by which an editor's promotion raised its score. */
  boost?: number;
}

/** How editors have moved an item, as one number: minus its pinned place, its boost, or else 1. */
export function placementOf({ pinnedAt, boost = 1 }: ListItem): number {
  return pinnedAt === undefined ? boost : -pinnedAt;
}

export interface Selection {
  graph: Graph;
  seeds: readonly Seed[];
  rules: BusinessRules;
  /** Best first. */
  ranked: Iterable<ListItem>;
  pins?: Pins;
  /** An item that a client has already been given. It keeps its place even if a rule now removes it. */
  lastSeen?: number;
  onRemoved: (entity: number, rule: RuleName) => void;
}

/** The state of the rules that depend on what is already on the list. */
class ListState {
  private readonly songs = new Set<number>();
  private readonly tracksByArtist = new Map<number, number>();
  private readonly lastPlace = new Map<number, number>();

  constructor(
    private readonly graph: Graph,
    private readonly rules: BusinessRules,
  ) {}

  reserveSong(entity: number): void {
    this.songs.add(songOf(this.graph, entity));
  }

  breaks(entity: number): RuleName | undefined {
    const { oneVersionPerSong, maxPerArtist } = this.rules;
    if (oneVersionPerSong && this.songs.has(songOf(this.graph, entity))) return "oneVersionPerSong";
    if (maxPerArtist === undefined) return undefined;
    const full = (artist: number): boolean => (this.tracksByArtist.get(artist) ?? 0) >= maxPerArtist;
    return this.graph.artistsOf(entity).some(full) ? "maxPerArtist" : undefined;
  }

  count(entity: number): void {
    this.reserveSong(entity);
    if (this.rules.maxPerArtist === undefined) return;
    for (const artist of this.graph.artistsOf(entity))
      this.tracksByArtist.set(artist, (this.tracksByArtist.get(artist) ?? 0) + 1);
  }

  /** Whether `place` is too near one of the item's artists, earlier on the list or among the pins to come. */
  crowds(entity: number, place: number, pins: readonly ListItem[]): boolean {
    const { artistSpacing } = this.rules;
    if (!artistSpacing) return false;
    return this.graph
      .artistsOf(entity)
      .some(
        (artist: number) =>
          place - (this.lastPlace.get(artist) ?? -Infinity) <= artistSpacing ||
          pins.some(
            (pin) =>
              pin.pinnedAt! - place <= artistSpacing && this.graph.artistsOf(pin.entity).includes(artist),
          ),
      );
  }

  place(entity: number, place: number): void {
    if (this.rules.artistSpacing)
      for (const artist of this.graph.artistsOf(entity)) this.lastPlace.set(artist, place);
  }
}

/** Items that spacing has held back. Those with the same artists queue together, so only the first need be tried. */
class WaitingRoom {
  private readonly queues = new Map<string, { item: ListItem; arrival: number }[]>();
  private arrivals = 0;

  constructor(private readonly graph: Graph) {}

  add(item: ListItem): void {
    const queue = cached(this.queues, this.graph.artistsOf(item.entity).join(), () => []);
    queue.push({ item, arrival: this.arrivals++ });
  }

  /** Takes out the longest waiting item that fits. */
  take(fits: (item: ListItem) => boolean): ListItem | undefined {
    let best: { item: ListItem; arrival: number }[] | undefined;
    for (const queue of this.queues.values()) {
      if (queue[0]?.arrival < (best?.[0].arrival ?? Infinity) && fits(queue[0].item)) best = queue;
    }
    return best?.shift()!.item;
  }

  *[Symbol.iterator](): Generator<ListItem> {
    for (const queue of this.queues.values()) for (const { item } of queue) yield item;
  }
}

/**
 * Lazily yields the list that the rules leave. It never depends on how much of it is taken, which is why pages join
 * up. An item that spacing keeps out of one place waits for the next that it fits.
 */
export function* select({
  graph,
  seeds,
  rules,
  ranked,
  pins,
  lastSeen,
  onRemoved,
}: Selection): Generator<ListItem> {
  const filter = itemFilter(graph, seeds, rules);
  const listed = new ListState(graph, rules);
  for (const { entity } of seeds) listed.reserveSong(entity);
  for (const entity of rules.recentlyPlayed) listed.reserveSong(entity);

  const admits = (entity: number): boolean => {
    const rule = entity === lastSeen ? undefined : (filter(entity) ?? listed.breaks(entity));
    if (rule) onRemoved(entity, rule);
    else listed.count(entity);
    return rule === undefined;
  };
  // Pins are counted first, so that better-ranked tracks cannot use up their artist's share.
  const queue = pins && new PinQueue(pins, admits);
  const coming = queue?.coming ?? [];
  const offers = ranked[Symbol.iterator]();
  const waiting = new WaitingRoom(graph);

  const nextRanked = (place: number): ListItem | undefined => {
    const fits = ({ entity }: ListItem): boolean => !listed.crowds(entity, place, coming);
    const ready = waiting.take(fits);
    if (ready) return ready;
    for (let offer = offers.next(); !offer.done; offer = offers.next()) {
      if (pins?.steers.on(offer.value.entity) || !admits(offer.value.entity)) continue;
      if (fits(offer.value)) return offer.value;
      waiting.add(offer.value);
    }
    return undefined;
  };

  for (let place = 1; ; place++) {
    const item =
      coming.length > 0 && coming[0].pinnedAt! <= place
        ? queue!.shift()
        : (nextRanked(place) ?? queue?.shift());
    if (!item) break;
    listed.place(item.entity, place);
    yield item;
  }
  for (const { entity } of waiting) onRemoved(entity, "artistSpacing");
}
