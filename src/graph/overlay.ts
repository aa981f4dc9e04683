import type { EntityDetails } from "../core/entities.js";
import type { EntityRef, Kind, RefText } from "../core/kinds.js";
import type { NameIndex } from "./name-index.js";

export interface Link {
  parent: number;
  child: number;
  score: number;
}

/** A link that the build lacks. */
export interface AddedLink extends Link {
  /** From 0, like the parent's weakest link, to 1, like its strongest. `score` says the same on the parent's scale. */
  strength: number;
  /** An editor asked for the link itself or for a genre, or it came with a new track or artist. */
  origin: "link" | "genre" | "arrival";
}

/** An entity added since the build, and placed without training. */
export interface ProvisionalEntity extends EntityRef {
  name: string;
  plays: number;
  vector: Float32Array;
}

/** An editor's hand on one item of a list. */
export interface Steer {
  entity: number;
  /** The seed whose lists it applies to. Null stands for every list. */
  seed: number | null;
  /** For a pin, the place that it asks for, from 1. For a promotion, the factor on its score. */
  value: number;
  /** Higher for a newer one. */
  order: number;
}

/** Pins or promotions, each filed twice, oldest first. */
class Steers {
  readonly bySeed = new Map<number | null, Steer[]>();
  readonly byEntity = new Map<number, Steer[]>();
}

/** How the rules in force differ from one build. `GraphEditor` writes it, and nothing outside this folder reads it. */
export class Overlay {
  /** They are numbered in this order, after the build's own entities. */
  readonly provisional: ProvisionalEntity[] = [];
  /** The keys of added entities, whether they are still provisional or the build has taken them over. */
  readonly addedKeys = new Map<RefText, number>();
  readonly mergedInto = new Map<number, number>();
  /** The reverse of `mergedInto`. */
  readonly absorbed = new Map<number, number[]>();
  readonly names = new Map<number, string>();
  readonly details = new Map<number, EntityDetails>();
  readonly performers = new Map<number, readonly number[]>();
  /** The reverse of `performers`. */
  readonly credits = new Map<number, Set<number>>();
  /** An artist's primary genre, or null for none. */
  readonly genres = new Map<number, number | null>();
  /** For a genre, the artists whose link in the build a corrected genre has replaced. */
  readonly formerMembers = new Map<number, Set<number>>();
  /** Each added link is listed under its parent in `children`, and under its child in `parents`. */
  readonly links = { children: new Map<number, AddedLink[]>(), parents: new Map<number, AddedLink[]>() };
  /** By the seed whose lists they keep entities out of. Null stands for every list. */
  readonly blocks = new Map<number | null, Set<number>>();
  readonly steers = { pin: new Steers(), promotion: new Steers() };
  /** Lead artists whose tracks are no longer grouped into songs as the build has them. */
  readonly regrouped = new Set<number>();
  /** Tracks whose titles or performers have changed, by title. */
  readonly titles = new Map<string, Set<number>>();
  /** Entities whose spellings have changed. They wait in `pending` until a lookup needs them indexed. */
  readonly respelled = new Map<Kind, { pending: Set<number>; indexes: NameIndex[] }>();
}
