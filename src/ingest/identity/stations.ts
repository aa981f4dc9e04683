import { cached } from "../../core/cached.js";
import { derivedKey, foldName } from "../names.js";
import type { Draft, Roster, Spelling } from "./roster.js";

/** One distinct way in which the inputs describe a station. */
export interface StationMention {
  id: string;
  name: string;
  format: string;
  /** When it was last written so. The catalogue counts as the newest of all. */
  lastSeen: number;
  inBuild: boolean;
  station?: Spelling;
}

export const FROM_CATALOGUE = Number.MAX_SAFE_INTEGER;

/** The `station` column is the station's key. Stations are renamed, so the latest name is the one shown. */
export function resolveStations(roster: Roster, mentions: StationMention[]): void {
  const byFoldedId = new Map<string, Draft>();
  const catalogue = mentions.filter(({ lastSeen }) => lastSeen === FROM_CATALOGUE);
  const listedIds = new Set(catalogue.map(({ id }) => foldName(id)));
  const latestNames = new Set<Draft>();
  for (const mention of mentions.toSorted((a, b) => b.lastSeen - a.lastSeen)) {
    const { id, name } = mention;
    const draft = cached(byFoldedId, foldName(id), () => roster.withId(id));
    // A log may call a station by the name that the catalogue gives it.
    if (mention.lastSeen === FROM_CATALOGUE && name && !listedIds.has(foldName(name))) {
      cached(byFoldedId, foldName(name), () => draft);
    }
    draft.alsoKnownBy(id);
    draft.alsoKnownBy(derivedKey("Station", id));
    const isLatest = name !== "" && !latestNames.has(draft);
    if (isLatest) latestNames.add(draft);
    mention.station = roster.spell(
      draft,
      name || (latestNames.has(draft) ? "" : id),
      name || id,
      isLatest ? 1 : 0,
    );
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
