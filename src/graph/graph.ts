import type { Snapshot } from "../core/build.js";
import { Memo } from "../core/cached.js";
import { vectorOf } from "../core/embedding.js";
import { findEntity, kindOf, kindRange, type EntityDetails } from "../core/entities.js";
import { KINDS, refText, type EntityRef, type Kind, type RefText } from "../core/kinds.js";
import { checkIndex, rowOf, rowsFrom, transpose, type Rows } from "../core/rows.js";
import { Overlay, type ProvisionalEntity } from "./overlay.js";

export type GraphData = Pick<Snapshot, "entities" | "links" | "embedding" | "registry">;

function tracksByArtist({ data, count }: Graph): Rows {
  return transpose(data.entities.performers, count);
}

/**
 * One build under the editorial rules in force. It never changes: other rules give another graph. An entity is an
 * index below `count`, and any other index throws. The other files of this folder answer for links, blocks and names.
 */
export class Graph extends Memo {
  /** The same build under no rules. It owns the indexes that all graphs of the build share. */
  readonly asBuilt: Graph;
  private readonly builtCount: number;

  constructor(
    readonly data: GraphData,
    readonly overlay = new Overlay(),
    asBuilt?: Graph,
  ) {
    super();
    this.asBuilt = asBuilt ?? this;
    this.builtCount = data.entities.keys.length;
  }

  get count(): number {
    return this.builtCount + this.overlay.provisional.length;
  }

  /** Whether it was added since the build. */
  isProvisional(entity: number): boolean {
    checkIndex(entity, this.count);
    return entity >= this.builtCount;
  }

  provisionalOfKind(kind: Kind): number[] {
    return this.overlay.provisional.flatMap((added, at) => (added.kind === kind ? this.builtCount + at : []));
  }

  /** Visits the entities of a kind in index order. */
  eachOfKind(kind: Kind, visit: (entity: number) => void): void {
    const { start, end } = kindRange(this.data.entities, kind);
    for (let entity = start; entity < end; entity++) visit(entity);
    for (const entity of this.provisionalOfKind(kind)) visit(entity);
  }

  /** The entity that a key names today, through redirects and merges. */
  find(ref: EntityRef): number | undefined {
    const entity = this.findExactly(ref) ?? this.findExactly(this.redirect(ref));
    return entity === undefined ? undefined : this.survivor(entity);
  }

  /** The key that builds have put in the place of this one, or else itself. This build may have neither. */
  redirect(ref: EntityRef): EntityRef {
    return { kind: ref.kind, key: this.data.registry.get(refText(ref)) ?? ref.key };
  }

  /** The entity that was built or added under this very key, even if it has been merged since. */
  findExactly(ref: EntityRef): number | undefined {
    return findEntity(this.data.entities, ref) ?? this.overlay.addedKeys.get(refText(ref));
  }

  /** An entity of another graph of this build, as this one has it. Undoing an addition renumbers the later ones. */
  counterpart(other: Graph, entity: number): number | undefined {
    return other.isProvisional(entity) ? this.findExactly(other.ref(entity)) : entity;
  }

  /** Visits every key that leads to another, with the key that it leads to. */
  eachRedirect(visit: (presentKey: string, other: RefText) => void): void {
    this.data.registry.forEach(visit);
    this.overlay.addedKeys.forEach((entity, other) => visit(this.key(entity), other));
  }

  /** The entity itself, or the one that it was merged into. */
  survivor(entity: number): number {
    checkIndex(entity, this.count);
    return this.overlay.mergedInto.get(entity) ?? entity;
  }

  /** Each merged entity, with its survivor. */
  merges(): ReadonlyMap<number, number> {
    return this.overlay.mergedInto;
  }

  /** The entity, and then those merged into it. */
  members(entity: number): number[] {
    checkIndex(entity, this.count);
    return [entity, ...(this.overlay.absorbed.get(entity) ?? [])];
  }

  /** Those of its members that the build has rows for. */
  builtMembers(entity: number): number[] {
    return this.members(entity).filter((member) => member < this.builtCount);
  }

  kind(entity: number): Kind {
    return this.added(entity)?.kind ?? kindOf(this.data.entities, entity);
  }

  key(entity: number): string {
    return this.added(entity)?.key ?? this.data.entities.keys[entity];
  }

  ref(entity: number): EntityRef {
    return { kind: this.kind(entity), key: this.key(entity) };
  }

  name(entity: number): string {
    return this.overlay.names.get(entity) ?? this.added(entity)?.name ?? this.data.entities.names[entity];
  }

  /** Its name as a sentence gives it: a title is in quotes. */
  label(entity: number): string {
    return this.kind(entity) === "Track" ? `“${this.name(entity)}”` : this.name(entity);
  }

  /** Its name, and then its aliases. */
  spellings(entity: number): string[] {
    return [this.name(entity), ...(this.details(entity)?.aliases ?? [])];
  }

  plays(entity: number): number {
    return this.added(entity)?.plays ?? this.data.entities.plays[entity];
  }

  details(entity: number): EntityDetails | null {
    return (
      this.overlay.details.get(entity) ?? (this.added(entity) ? null : this.data.entities.details[entity])
    );
  }

  vector(entity: number): Float32Array {
    return this.added(entity)?.vector ?? vectorOf(this.data.embedding, entity);
  }

  /** A track's artists, the lead first. Other kinds have none. */
  performers(track: number): readonly number[] {
    const artists =
      this.overlay.performers.get(track) ?? (this.added(track) ? [] : this.builtPerformers(track));
    if (this.overlay.mergedInto.size === 0) return artists;
    return artists
      .map((artist) => this.survivor(artist))
      .filter((artist, at, all) => all.indexOf(artist) === at);
  }

  /** The artists that a track credits, or else the entity itself. */
  artistsOf(entity: number): readonly number[] {
    return this.kind(entity) === "Track" ? this.performers(entity) : [entity];
  }

  /** The tracks that `artist` performs, as lead or guest. */
  tracksBy(artist: number): number[] {
    const { performers, mergedInto } = this.overlay;
    const rows = this.asBuilt.once(tracksByArtist);
    const built = this.builtMembers(artist).flatMap((member) => Array.from(rowOf(rows, member)));
    const unchanged = built.filter((track) => !performers.has(track) && !mergedInto.has(track));
    return [...new Set([...unchanged, ...this.creditedByRules(artist)])];
  }

  /** Those of its tracks that the build lacks, or credits to others only. */
  addedTracksBy(artist: number): number[] {
    const isBuiltCredit = (track: number): boolean =>
      !this.isProvisional(track) &&
      this.builtPerformers(track).some((each) => this.survivor(each) === artist);
    return this.creditedByRules(artist).filter((track) => !isBuiltCredit(track));
  }

  private creditedByRules(artist: number): number[] {
    const { credits, mergedInto } = this.overlay;
    const tracks = this.members(artist).flatMap((member) => [...(credits.get(member) ?? [])]);
    return [...new Set(tracks)].filter((track) => !mergedInto.has(track));
  }

  private added(entity: number): ProvisionalEntity | undefined {
    return this.isProvisional(entity) ? this.overlay.provisional[entity - this.builtCount] : undefined;
  }

  private builtPerformers(track: number): number[] {
    // Copying one or two numbers costs less than a view of the typed array.
    const { offsets, items } = this.data.entities.performers;
    const artists: number[] = [];
    for (let at = offsets[track]; at < offsets[track + 1]; at++) artists.push(items[at]);
    return artists;
  }
}

/** The graph of a database that has no build. */
export function emptyGraph(): Graph {
  const rows = rowsFrom([]);
  const kindOffsets = new Uint32Array(KINDS.length + 1);
  const none = new Float64Array(0);
  return new Graph({
    entities: {
      kindOffsets,
      keys: [],
      names: [],
      plays: none,
      performers: rows,
      songs: rows.items,
      details: [],
    },
    links: { ...rows, scores: none },
    embedding: { rank: 2, vectors: new Float32Array(0) },
    registry: new Map(),
  });
}
