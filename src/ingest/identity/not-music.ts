import { CAUSE } from "../causes.js";
import { foldName } from "../../text/names.js";
import { parseTitle } from "../../text/titles.js";

const ADVERT =
  /^\W*(?:(?:spot|commercial|ad|advert(?:ising|isement)?|news)s? ?(?:break|block|set)s?|commercials?|advert(?:isement|ising)?s?|stop ?set|promos?|psa|sponsor(?:ship)?)\W*$/;
const IDENT =
  /^\W*(?:(?:station|legal|top of (?:the )?hour) (?:id|ident(?:ification)?|promo)|ident|jingle|sweeper|liner|voice ?track)s?\W*$/;
const HANDLE =
  /^[@#]\p{L}|^@\w|^(?:https?:|www\.)|^\S+\.(?:com|org|net)(?:\/\S*)?$|^(?:1-)?\d{3}[-.]\d{3}[-.]\w{4}$/u;
/** A word of broadcasting, a frequency, or call letters that cannot be said as a word. */
const STATION_WORD =
  /^[kw][^aeiouyhlnr][a-z]{1,2}$|\b(?:radio|channel|fm|\w*xm|\d0'?s|\d{2,3}\.\d|\d{3,4} ?am|on \d+)\b/;
const FREQUENCY = /\b\d{2,3}\.\d ?fm\b/;
const ANNOUNCEMENT =
  /\b(?:id|ident|jingle|sweeper|liner|promo|listening to|top of (?:the )?hour|news|weather|traffic|on air)\b/;
const PLACEHOLDER = /^(?:#?n\/a|#\w+[!?]|-+|`+|\?|\\n|null|[[(<]unknown[\])>]|unknown artist)$/;
/** How R and pandas write a missing value. In another case, these are names. */
const MISSING_VALUE = /^(?:NA|NaN|nan|<NA>)$/;
/** What stands in for the artist of a compilation, or of a file with no tags. */
const NOBODY = new RegExp(
  `^[[(<]?(?:${[
    String.raw`various(?: artists?\b.*)?|v[./] ?a\.?|va|vv\.? ?aa\.?|(?:varios|vari|diversos) (?:artist|interpret)\w+`,
    String.raw`artist\w+ (?:varios|vari|divers|varies)|(?:verschiedene|diverse) (?:interpreten|kunstler|artiesten)`,
    String.raw`multi-interpretes|unknown(?: artists?| performer)?|artist unknown|no artist|not available`,
    String.raw`artiste? inconnue?|artista desconocido|unbekannter (?:interpret|kunstler)|(?:original )?soundtrack`,
  ].join("|")})[\\])>]?$`,
);

/** Follows a name to say where it played: `- Live @ Sirius XM`, `(Live in Paris)`, `[Radio 1 Session]`. */
const LIVE_LABEL =
  /(?: [-–—|] |: | ?[([])(?:(?:recorded )?live|en vivo|unplugged|in concert|in[- ]studio)(?:[)\]]?$| ?@| (?:at|in|from|on|session|performance|version)\b)| live ?@| @ ?\w*xm\b/i;
/** May be such a label, or part of the name. */
const SUFFIX = / ?\([^()]+\)$| ?\[[^[\]]+\]$| live(?: (?:at|in|from|on) .+)?$/i;

const DATE = String.raw`\d\d?[./-]\d\d?[./-](?:\d\d){1,2}\b`;
const CONCERT = new RegExp(String.raw`\b${DATE}|^from ["“]|^live (?:at|in|from|on|@|trax) `, "i");
const PLACE_THEN_YEAR = /^(?!.* (?:and|with) )[^\d&/]{4,} (?:['’]\d\d|19[5-9]\d|20[0-4]\d)$/;
const ARTIST_THEN_DATE = new RegExp(String.raw`^(\D.*?)[ ,(-]+${DATE}`);

/** Text that an export writes where it has no value. */
export function isPlaceholder(text: string): boolean {
  return text.length < 15 && (PLACEHOLDER.test(text.toLowerCase()) || MISSING_VALUE.test(text));
}

/** A credit such as `Various Artists`. */
export function isNobody(credit: string): boolean {
  return NOBODY.test(foldName(credit));
}

/** `Lou Donaldson` from `Lou Donaldson - Live @ Sirius XM`. */
export function withoutLiveLabel(credit: string): string {
  const at = credit.search(LIVE_LABEL);
  return at > 0 ? credit.slice(0, at).replace(/ [-–—|]$/, "") : credit;
}

/** `Smash Mouth` from `Smash Mouth (Shrek)`. The caller checks it, since `Slaughter (Canada)` is another band. */
export function nameBeforeSuffix(credit: string): string | undefined {
  const at = credit.search(SUFFIX);
  return at > 0 ? credit.slice(0, at) : undefined;
}

/** `Phish` from `Phish 12.31.22`. What stands before the date may as well be a city, so the caller checks it. */
export function nameBeforeDate(credit: string): string | undefined {
  return ARTIST_THEN_DATE.exec(credit)?.[1];
}

/** Why the text of an artist column is not an artist, or 0. `stationNames` are folded. */
export function creditFault(credit: string, stationNames: ReadonlySet<string>): number {
  const folded = foldName(credit);
  if (ADVERT.test(folded)) return CAUSE.advert;
  if (IDENT.test(folded) || FREQUENCY.test(folded) || (stationNames.has(folded) && STATION_WORD.test(folded)))
    return CAUSE.ident;
  if (HANDLE.test(folded)) return CAUSE.handle;
  return CONCERT.test(credit) ? CAUSE.concert : 0;
}

/**
 * Why a title is not a track, or 0. Songs are called `Promo` and `#41`, so this asks for more than `creditFault`.
 * Bands share their names with stations, as Kiss and 311 do, so there the title decides.
 */
export function titleFault(
  { artist, title }: { artist: string; title: string },
  stationNames: ReadonlySet<string>,
): number {
  const name = foldName(artist);
  if (title && stationNames.has(name)) {
    const said = foldName(title);
    if (said === name || ANNOUNCEMENT.test(said) || FREQUENCY.test(said)) return CAUSE.ident;
  }
  if (/^@\w+(?: @\w+)*$/.test(title)) return CAUSE.handle;
  if (/^\W*(?:spot|commercial|ad|advert) ?break\W*$/i.test(title)) return CAUSE.advert;
  return /^(?:station|legal) id(?:ent)?$/i.test(title) ? CAUSE.ident : 0;
}

/**
 * Finds credits such as `Vancouver 2012`, which name a concert. Unlike `Death From Above 1979`, they have no songs
 * of their own: most of their titles are credited to someone else as well. `Artist 1999` is one of a numbered series.
 */
export function findConcertLabels(suspects: string[], plays: { artist: string; title: string }[]): string[] {
  const stemOf = (credit: string): string => credit.replace(/ ['’]?\d+$/, "");
  const series = new Set(
    suspects.filter((text) => / \d+$/.test(text) && !PLACE_THEN_YEAR.test(text)).map(stemOf),
  );
  const labels = suspects.filter((text) => PLACE_THEN_YEAR.test(text) && !series.has(stemOf(text)));
  if (labels.length === 0) return [];
  const songsOf = new Map(labels.map((label) => [label, new Set<string>()]));
  for (const { artist, title } of plays) songsOf.get(artist)?.add(parseTitle(title).song.toLowerCase());
  const othersOf = new Map(
    [...songsOf.values()].flatMap((songs) => [...songs]).map((song) => [song, [] as string[]]),
  );
  for (const { artist, title } of plays)
    if (!songsOf.has(artist)) othersOf.get(title.toLowerCase())?.push(artist);
  return labels.filter((label) => {
    const songs = [...(songsOf.get(label) ?? [])];
    const borrowed = songs.filter((song) => othersOf.get(song)?.some((artist) => !label.includes(artist)));
    return borrowed.length > songs.length / 2;
  });
}
