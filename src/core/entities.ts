import { bisect } from "./bisect.js";
import { KINDS, type EntityRef, type Kind, type RefText } from "./kinds.js";
import { checkIndex, type Rows } from "./rows.js";

/** What a frontend needs to draw a card, and what business rules read. */
export interface EntityDetails {
  /** Other spellings seen in the data. */
  aliases?: string[];
  /** Every genre that the catalogue lists, the primary one first. */
  genres?: string[];
  album?: string;
  durationSeconds?: number;
  artworkUrl?: string;
  isrc?: string;
  explicit?: boolean;
  /** Upper-case country codes. Absent means everywhere. */
  markets?: string[];
  /** First and last day of availability, as `YYYY-MM-DD`. */
  availableFrom?: string;
  availableTo?: string;
  /** The remaining columns of `--tracks` and `--artists`. */
  attributes?: Record<string, string>;
}

/**
 * A build's entities, in columns. Everywhere else an entity is its index here. They are sorted by kind and then
 * by key (JavaScript's `<`), so breaking a tie by index breaks it by key.
 */
export interface Entities {
  /** Entities of `KINDS[k]` run from `kindOffsets[k]` up to `kindOffsets[k + 1]`. */
  kindOffsets: Uint32Array;
  keys: string[];
  names: string[];
  /** Spins, starts and listens inside the window. A format or genre has the sum of its members. */
  plays: Float64Array;
  /** A row per entity: a track's artists, the lead first. Empty for other kinds. */
  performers: Rows;
  /** Versions of one song (live, remix, edit) share the index of the first of them. Others have their own. */
  songs: Uint32Array;
  details: (EntityDetails | null)[];
}

/**
 * The registry of identities: every other key by which an entity is or was known, to its present key. Entries whose
 * key opens with a space are ingest's own notes, and match no entity.
 */
export type Registry = ReadonlyMap<RefText, string>;

/** What the key of a note begins with, which names the key that another led to before that one was replaced too. */
export const ONCE_NOTE = " once ";

/** What the key of a note begins with, which names an entity that holds part of what another once was. */
export const PART_NOTE = " part ";

export function kindRange({ kindOffsets }: Entities, kind: Kind): { start: number; end: number } {
  const at = KINDS.indexOf(kind);
  return { start: kindOffsets[at], end: kindOffsets[at + 1] };
}

export function kindOf({ kindOffsets }: Entities, entity: number): Kind {
  checkIndex(entity, kindOffsets[KINDS.length]);
  let at = KINDS.length - 1;
  while (entity < kindOffsets[at]) at--;
  return KINDS[at];
}

/** The entity with exactly this key, following no redirect. */
export function findEntity(entities: Entities, { kind, key }: EntityRef): number | undefined {
  const { start, end } = kindRange(entities, kind);
  const entity = bisect(start, end, (at) => entities.keys[at] >= key);
  return entity < end && entities.keys[entity] === key ? entity : undefined;
}
