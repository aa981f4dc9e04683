import type { EntityDetails } from "../../core/entities.js";
import { cleanText, plainIsrc } from "../../text/names.js";
import { readDecimal, readDuration, readImage, readList } from "../../text/values.js";
import { isNobody, isPlaceholder } from "./not-music.js";
import type { Spelling } from "./drafts.js";

/** The columns that say what was played, in the order in which they travel. */
export const MENTION_COLUMNS = ["track_id", "artist_id", "artist", "title"];
/** The columns of a track card, which any input may have. */
export const CARD_COLUMNS = ["album", "duration", "duration_ms", "artwork", "isrc"];

export function cellValue(cell: string | undefined): string {
  const text = cleanText(cell ?? "");
  return isPlaceholder(text) ? "" : text;
}

function idValue(cell: string | undefined): string {
  const id = cellValue(cell);
  return id === "None" ? "" : id;
}

/** Playlists copied from web pages keep these escapes, whose semicolon would cut a credit in two. */
function unescaped(text: string): string {
  if (!text.includes(";")) return text;
  return text
    .replace(/&(?:apos|#0?39|#x27);/gi, "'")
    .replace(/&quot;/gi, '"')
    .replace(/&amp;/gi, "&");
}

/** A JSON or Python list of artists, as names or as objects that have one, is a joint credit. */
function creditOf(text: string): string {
  return /^(?:\[\s*["'{]|\{["']).*[\]}]$/.test(text) ? readList(text).join("; ") : text;
}

/** One distinct way in which the inputs name a track or an artist. Names are worked out once for each. */
export class Mention {
  readonly trackId: string;
  readonly artistId: string;
  readonly artist: string;
  readonly title: string;
  details: EntityDetails | null = null;
  /** A row of a catalogue, or played inside the window. */
  inBuild = false;
  /** A listening log has it. Those hold no adverts or announcements. */
  listened = false;

  /** What it turns out to name, unless `cause` says why it names nothing. */
  artists: Spelling[] | undefined;
  track: Spelling | undefined;
  cause = 0;

  constructor(
    [trackId, artistId, artist, title]: (string | undefined)[],
    readonly origin: "log" | "seed" | "catalogue",
    /** Files that share their columns are one source. */
    readonly source: number,
  ) {
    this.trackId = idValue(trackId);
    this.artistId = idValue(artistId);
    const credit = cleanText(artist ?? "");
    this.artist = origin === "log" && isNobody(credit) ? credit : creditOf(unescaped(cellValue(credit)));
    // `?` and `-` can be titles.
    this.title = unescaped(cleanText(title ?? "")).replace(/^(?:#N\/A|NA|NULL|NaN|\\N)$/, "");
  }

  get namesTrack(): boolean {
    return this.trackId !== "" || this.title !== "";
  }
}

/** Reads the cells of `CARD_COLUMNS`. One that cannot be read is left out, and does not cost the row. */
export function readCard(cells: (string | undefined)[]): EntityDetails | null {
  if (!cells.some(Boolean)) return null;
  const [album, duration, milliseconds, artwork, isrc] = cells.map(cellValue);
  const artworkUrl = readImage(artwork);
  const durationSeconds = readDuration(duration) || readDecimal(milliseconds) / 1000;
  const details: EntityDetails = {};
  if (album) details.album = album;
  if (durationSeconds > 0 && Number.isFinite(durationSeconds)) details.durationSeconds = durationSeconds;
  if (artworkUrl) details.artworkUrl = artworkUrl;
  if (isrc) details.isrc = plainIsrc(isrc);
  return details;
}
