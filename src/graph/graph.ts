import type { Snapshot } from "../core/build.js";
import { cached } from "../core/cached.js";
import { vectorOf } from "../core/embedding.js";
import { findEntity, kindOf, type EntityDetails } from "../core/entities.js";
import { refText, type EntityRef, type Kind } from "../core/kinds.js";
import { emptyOverlay, type Overlay, type ProvisionalEntity, type ScoredEntity } from "./overlay.js";
import { rowOf, transpose, type Rows } from "../core/rows.js";

export type GraphData = Pick<Snapshot, "entities" | "links" | "embedding" | "registry">;

const parentRows = new WeakMap<GraphData["links"], ReturnType<typeof transpose>>();
const trackRows = new WeakMap<Rows, Rows>();

function byChild(addedLinks: Overlay["addedLinks"]): Map<number, ScoredEntity[]> {
  const parents = new Map<number, ScoredEntity[]>();
  for (const [parent, links] of addedLinks) {
    for (const { entity, score } of links) cached(parents, entity, () => []).push({ entity: parent, score });
  }
  return parents;
}

/** The tracks whose performers come from the overlay and not from the build. */
function amendedTracksByArtist(
  { provisional, performers }: Overlay,
  builtCount: number,
): Map<number, number[]> {
  const added = provisional.map((entity, at) => [builtCount + at, entity.performers] as const);
  const tracks = new Map<number, number[]>();
  for (const [track, artists] of new Map([...added, ...performers])) {
    for (const artist of artists) cached(tracks, artist, () => []).push(track);
  }
  return tracks;
}

function bestFirst(a: ScoredEntity, b: ScoredEntity): number {
  return b.score - a.score || a.entity - b.entity;
}

/** One build as editors have amended it. Immutable and cheap to make: a change of rules gives a new one. */
export class Graph {
  /** The number of entities in the build itself. Provisional ones follow them. */
  readonly builtCount: number;
  private addedParents?: Map<number, ScoredEntity[]>;
  private amendedTracks?: Map<number, number[]>;

  constructor(
    readonly data: GraphData,
    readonly overlay: Overlay = emptyOverlay(),
  ) {
    this.builtCount = data.entities.keys.length;
  }

  get count(): number {
    return this.builtCount + this.overlay.provisional.length;
  }

  provisional(entity: number): ProvisionalEntity | undefined {
    return entity < this.builtCount ? undefined : this.overlay.provisional[entity - this.builtCount];
  }

  /** The entity that a key names today, through redirects and merges. */
  find(ref: EntityRef): number | undefined {
    const { entities, registry } = this.data;
    const text = refText(ref);
    const entity =
      findEntity(entities, ref) ??
      findEntity(entities, { kind: ref.kind, key: registry.get(text) ?? ref.key }) ??
      this.overlay.addedKeys.get(text);
    return entity === undefined ? undefined : this.survivor(entity);
  }

  /** The entity itself, or the one that it was merged into. */
  survivor(entity: number): number {
    return this.overlay.mergedInto.get(entity) ?? entity;
  }

  kind(entity: number): Kind {
    return this.provisional(entity)?.kind ?? kindOf(this.data.entities, entity);
  }

  key(entity: number): string {
    return this.provisional(entity)?.key ?? this.data.entities.keys[entity];
  }

  name(entity: number): string {
    return (
      this.overlay.names.get(entity) ?? this.provisional(entity)?.name ?? this.data.entities.names[entity]
    );
  }

  plays(entity: number): number {
    return this.provisional(entity)?.plays ?? this.data.entities.plays[entity];
  }

  details(entity: number): EntityDetails | null {
    return (
      this.overlay.details.get(entity) ??
      this.provisional(entity)?.details ??
      this.data.entities.details[entity] ??
      null
    );
  }

  song(entity: number): number {
    return entity < this.builtCount ? this.data.entities.songs[entity] : entity;
  }

  vector(entity: number): Float32Array {
    return this.provisional(entity)?.vector ?? vectorOf(this.data.embedding, entity);
  }

  performers(track: number): readonly number[] {
    const amended = this.overlay.performers.get(track) ?? this.provisional(track)?.performers;
    if (amended) return amended;
    // Copying one or two numbers costs less than a view of the typed array.
    const { offsets, items } = this.data.entities.performers;
    const artists: number[] = [];
    for (let at = offsets[track]; at < offsets[track + 1]; at++) artists.push(items[at]);
    return artists;
  }

  /** The links from `parent`, best first. */
  children(parent: number): ScoredEntity[] {
    const { offsets, items, scores } = this.data.links;
    const { addedLinks, removedLinks, mergedInto, absorbed } = this.overlay;
    const found: ScoredEntity[] = [];
    for (const member of this.members(parent)) {
      const removed = removedLinks.get(member);
      for (let at = offsets[member]; at < offsets[member + 1]; at++) {
        if (!removed?.has(items[at])) found.push({ entity: items[at], score: scores[at] });
      }
    }
    const added = addedLinks.get(parent);
    const amended =
      added ||
      absorbed.has(parent) ||
      (mergedInto.size > 0 && found.some(({ entity }) => mergedInto.has(entity)));
    return amended ? this.distinct(found.concat(added ?? []), parent) : found;
  }

  /** The links to `child`, best first. */
  parents(child: number): ScoredEntity[] {
    const { links } = this.data;
    const { offsets, items, positions } = cached(parentRows, links, () => transpose(links, this.builtCount));
    const found: ScoredEntity[] = [];
    for (const member of this.members(child)) {
      for (let at = offsets[member]; at < offsets[member + 1]; at++) {
        if (this.overlay.removedLinks.get(items[at])?.has(member)) continue;
        found.push({ entity: items[at], score: links.scores[positions[at]] });
      }
    }
    this.addedParents ??= byChild(this.overlay.addedLinks);
    return this.distinct(found.concat(this.addedParents.get(child) ?? []), child);
  }

  /** The tracks that `artist` performs, as lead or guest. */
  tracksBy(artist: number): number[] {
    const { performers } = this.data.entities;
    const built = cached(trackRows, performers, () => transpose(performers, this.builtCount));
    this.amendedTracks ??= amendedTracksByArtist(this.overlay, this.builtCount);
    const credited = artist < this.builtCount ? [...rowOf(built, artist)] : [];
    const unamended = credited.filter((track) => !this.overlay.performers.has(track));
    return unamended.concat(this.amendedTracks.get(artist) ?? []);
  }

  /** Whether `entity` must not be recommended, at all or from any of `seeds`. */
  isBlocked(entity: number, seeds: readonly number[] = []): boolean {
    const { blocked, blockedPairs } = this.overlay;
    return (
      blocked.has(entity) ||
      (blockedPairs.size > 0 && seeds.some((seed) => blockedPairs.get(seed)?.has(entity)))
    );
  }

  /** The entity and those merged into it. */
  private members(entity: number): number[] {
    return [entity, ...(this.overlay.absorbed.get(entity) ?? [])];
  }

  /** Best first, with merges followed, each entity once at its best score, and no link from `self` to itself. */
  private distinct(links: ScoredEntity[], self: number): ScoredEntity[] {
    const seen = new Set([self]);
    return links
      .map(({ entity, score }) => ({ entity: this.survivor(entity), score }))
      .sort(bestFirst)
      .filter(({ entity }) => !seen.has(entity) && seen.add(entity));
  }
}
