import type { EntityDetails } from "../core/entities.js";
import type { Kind, RefText } from "../core/kinds.js";

export interface ScoredEntity {
  entity: number;
  score: number;
}

export interface AddedLink extends ScoredEntity {
  /** From 0, like the parent's weakest link, to 1, like its strongest. `score` says the same on the parent's scale. */
  strength: number;
}

/** An entity added since the build. It is numbered after the build's own, in the order of `Overlay.provisional`. */
export interface ProvisionalEntity {
  kind: Kind;
  key: string;
  name: string;
  plays: number;
  performers: number[];
  details: EntityDetails | null;
  vector: Float32Array;
}

export interface Pin {
  entity: number;
  /** Applies to lists seeded by this entity, or to every list if null. */
  seed: number | null;
  /** The place it takes, from 1. Null for a promotion, which multiplies its score by `boost` instead. */
  position: number | null;
  boost: number;
}

/** The editorial rules in force, resolved against one build. */
export interface Overlay {
  /** Never recommended. Holds a blocked artist's tracks too, and entities that were merged into others. */
  blocked: Set<number>;
  /** For a parent or seed, the entities that it must not lead to. Holds a blocked artist's tracks too. */
  blockedPairs: Map<number, Set<number>>;
  mergedInto: Map<number, number>;
  /** The reverse of `mergedInto`. */
  absorbed: Map<number, number[]>;
  /** The keys of added entities, whether they are still provisional or the build has taken them over. */
  addedKeys: Map<RefText, number>;
  names: Map<number, string>;
  details: Map<number, EntityDetails>;
  performers: Map<number, number[]>;
  /** Links that editors added or that provisional entities brought, by parent. */
  addedLinks: Map<number, AddedLink[]>;
  /** Genre → artist links that a corrected genre replaces, by parent. */
  removedLinks: Map<number, Set<number>>;
  /** Oldest first. None is of a blocked entity. */
  pins: Pin[];
  provisional: ProvisionalEntity[];
}

export function emptyOverlay(): Overlay {
  return {
    blocked: new Set(),
    blockedPairs: new Map(),
    mergedInto: new Map(),
    absorbed: new Map(),
    addedKeys: new Map(),
    names: new Map(),
    details: new Map(),
    performers: new Map(),
    addedLinks: new Map(),
    removedLinks: new Map(),
    pins: [],
    provisional: [],
  };
}
