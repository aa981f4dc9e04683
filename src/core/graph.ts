import type { Snapshot } from "./build.js";
import { vectorOf } from "./embedding.js";
import { findEntity, kindOf, type EntityDetails } from "./entities.js";
import { refText, type EntityRef, type Kind } from "./kinds.js";
import { emptyOverlay, type Overlay, type ProvisionalEntity, type ScoredEntity } from "./overlay.js";
import { rowOf, transpose } from "./rows.js";

export type GraphData = Pick<Snapshot, "entities" | "links" | "embedding" | "registry">;

const parentRows = new WeakMap<GraphData["links"], ReturnType<typeof transpose>>();

function bestFirst(a: ScoredEntity, b: ScoredEntity): number {
  return b.score - a.score || a.entity - b.entity;
}

/** One build as editors have amended it. Immutable and cheap to make: a change of rules gives a new one. */
export class Graph {
  /** The number of entities in the build itself. Provisional ones follow them. */
  readonly builtCount: number;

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
    const entity =
      findEntity(entities, ref) ??
      findEntity(entities, { ...ref, key: registry.get(refText(ref)) ?? ref.key });
    if (entity !== undefined) return this.overlay.mergedInto.get(entity) ?? entity;
    const added = this.overlay.provisional.findIndex(({ kind, key }) => kind === ref.kind && key === ref.key);
    return added < 0 ? undefined : this.builtCount + added;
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
    return this.provisional(entity)?.details ?? this.data.entities.details[entity] ?? null;
  }

  song(entity: number): number {
    return entity < this.builtCount ? this.data.entities.songs[entity] : entity;
  }

  vector(entity: number): Float32Array {
    return this.provisional(entity)?.vector ?? vectorOf(this.data.embedding, entity);
  }

  performers(track: number): readonly number[] | Uint32Array {
    return (
      this.overlay.performers.get(track) ??
      this.provisional(track)?.performers ??
      rowOf(this.data.entities.performers, track)
    );
  }

  /** The links from `parent`, best first. */
  children(parent: number): ScoredEntity[] {
    const { offsets, items, scores } = this.data.links;
    const found: ScoredEntity[] = [];
    for (let at = offsets[parent]; at < offsets[parent + 1]; at++)
      found.push({ entity: items[at], score: scores[at] });
    const added = this.overlay.addedLinks.get(parent);
    return added ? [...found, ...added].sort(bestFirst) : found;
  }

  /** The links to `child`, best first. */
  parents(child: number): ScoredEntity[] {
    const { links } = this.data;
    if (!parentRows.has(links)) parentRows.set(links, transpose(links, this.builtCount));
    const { offsets, items, positions } = parentRows.get(links)!;
    const found: ScoredEntity[] = [];
    for (let at = offsets[child]; at < offsets[child + 1]; at++) {
      found.push({ entity: items[at], score: links.scores[positions[at]] });
    }
    for (const [parent, added] of this.overlay.addedLinks) {
      for (const { entity, score } of added) if (entity === child) found.push({ entity: parent, score });
    }
    return found.sort(bestFirst);
  }

  /** Whether `entity` must not be recommended, at all or from any of `seeds`. */
  isBlocked(entity: number, seeds: readonly number[] = []): boolean {
    const { blocked, blockedPairs } = this.overlay;
    return (
      blocked.has(entity) ||
      (blockedPairs.size > 0 && seeds.some((seed) => blockedPairs.get(seed)?.has(entity)))
    );
  }
}
