import { cached } from "../../core/cached.js";
import { derivedKey, foldName } from "../../text/names.js";
import type { Draft, Drafts, Spelling } from "./drafts.js";

/** One distinct way in which the inputs describe a station. */
export interface StationMention {
  id: string;
  name: string;
  format: string;
  /** When it was last written so. The catalogue counts as the newest of all. */
  lastSeen: number;
  rows: number;
  inBuild: boolean;
  station?: Spelling;
}

export const FROM_CATALOGUE = Number.MAX_SAFE_INTEGER;

const isListed = ({ lastSeen }: StationMention): boolean => lastSeen === FROM_CATALOGUE;
const foldId = (id: string): string => foldName(id).replace(/\.$/, "");

/**
 * The `station` column is the station's key, in its most common spelling. Stations are renamed, so of the names in
 * `station_name` the latest is the one shown.
 */
export function resolveStations(drafts: Drafts, mentions: StationMention[]): void {
  const byFoldedId = new Map<string, Draft>();
  for (const { id } of mentions.filter(isListed)) cached(byFoldedId, foldId(id), () => drafts.withId(id));
  // A log may call a station by the name that the catalogue gives it.
  for (const { id, name } of mentions.filter(isListed)) {
    if (name) cached(byFoldedId, foldId(name), () => drafts.withId(id));
  }
  for (const { id } of mentions.toSorted((a, b) => b.rows - a.rows)) {
    cached(byFoldedId, foldId(id), () => drafts.withId(id));
  }
  const renamed = new Set<Draft>();
  for (const mention of mentions.toSorted((a, b) => b.lastSeen - a.lastSeen)) {
    const { id, name } = mention;
    const draft = byFoldedId.get(foldId(id)) as Draft;
    draft.alsoKnownBy(id);
    draft.alsoKnownBy(derivedKey("Station", id));
    const isLatest = name !== "" && !renamed.has(draft);
    if (isLatest) renamed.add(draft);
    mention.station = drafts.spell(draft, name, name, isLatest ? 1 : 0);
  }
}

/** A station's formats: all that the catalogue lists, or else the latest in its log. */
export function formatNames(mentions: StationMention[]): Map<Draft, string[]> {
  const formats = new Map<Draft, string[]>();
  for (const { station, format, lastSeen } of mentions.toSorted((a, b) => b.lastSeen - a.lastSeen)) {
    if (!station || !format) continue;
    const names = cached(formats, station.draft.survivor, () => []);
    if (names.length === 0 || lastSeen === FROM_CATALOGUE) names.push(format);
  }
  return formats;
}
