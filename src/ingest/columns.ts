import type { InputKind } from "../core/counts.js";
import { HorotoneError } from "../core/errors.js";
import { matchColumns, plainHeader, type TableSchema } from "../tables/headers.js";
import type { InputPath } from "./sources.js";

const words = (text: string): string[] => text.split(" ");
const suffixed = (stems: string, suffix: string): string[] => words(stems).map((stem) => stem + suffix);
const named = (stems: string): string[] => words(stems).flatMap((stem) => [`${stem}name`, stem]);

const crossed = (...lists: string[]): string[] =>
  lists.reduce((stems, list) => stems.flatMap((stem) => words(list).map((word) => stem + word)), [""]);

const STATION = "station channel radio callsign radiostation callletters";
const ARTIST = "artist performer artists trackartist trackartists";
const USER = "user listener profile account customer subscriber member";
const SEED = "seedartist seed stationartist artiststation";
const COUNT = "plays playcount count weight listens listencount scrobbles streams totalplays timesplayed";

const station = [...suffixed(STATION, "id"), ...words(STATION), ...suffixed(STATION, "name")];
const stationName = named(STATION);
const format = named("format stationformat radioformat channelformat channelgenre stationgenre");
const user = [...suffixed(USER, "id"), ...named(USER), "appleidnumber"];
const artistId = suffixed(ARTIST, "id");
const trackId = suffixed("track song title item recording", "id");
const genres = named("genres genre primarygenre artistgenres artistgenre trackgenre tags");
const artwork = words("artwork image picture cover coverart albumart").flatMap((stem) => [
  `${stem}url`,
  stem,
]);

// The long headers are those of Spotify's, ListenBrainz's and Last.fm's exports.
const artist = [
  ...named(ARTIST),
  ...words("mastermetadataalbumartistname trackmetadataartistname artisttext band"),
];
const title = [
  ...named("title tracktitle songtitle song track recording recordingtitle"),
  ...words("contentname contenttitle itemtitle"),
  ...words("mastermetadatatrackname trackmetadatatrackname"),
];
const album = [
  ...named("album albumtitle"),
  ...words("releasename mastermetadataalbumalbumname trackmetadatareleasename albumtext"),
];
const playedAt = [
  ...words(
    "playedat listenedat uts dateuts timestamp ts datetime playedon airedat airdate playdate dateplayed",
  ),
  ...crossed("eventstart eventend event start end play played listen scrobble", "timestamp datetime"),
  ...words("date playeddate startedat utctime endtime endedat scrobbledat streamedat eventtime eventdate"),
  ...words("played time timeplayed playtime airtime starttime start started day"),
].flatMap((header) => [header, `${header}utc`]);

const DATE_ALONE = words("date playdate airdate dateplayed");
const HEARD =
  "played playduration playedduration playtime timeplayed durationplayed listened listenduration listentime listeningtime";
const heardIn = (units: string): string[] => [...crossed(units, "played listened"), ...crossed(HEARD, units)];

const track = {
  track_id: trackId,
  artist_id: artistId,
  artist,
  title,
  album,
  duration: words("durationseconds durationsec durations duration length trackduration tracklength"),
  duration_ms: [
    ...crossed("duration trackduration tracklength length mediadurationin", "ms milliseconds"),
    "trackmetadataadditionalinfodurationms",
  ],
  artwork,
  isrc: words("isrc isrccode trackmetadataadditionalinfoisrc"),
};
const play = {
  played_at: playedAt,
  time: words("time timeplayed playedtime playtime airtime starttime timeofday timeutc played start started"),
  ms_played: [...heardIn("ms millis milliseconds"), "trackmetadataadditionalinfomsplayed"],
  seconds_played: heardIn("s sec secs seconds"),
  time_played: [
    ...words("playduration playedduration durationplayed listenduration listeningtime timelistened"),
    ...heardIn("min mins minutes"),
  ],
  end_reason: words("endreason reasonend endreasontype stopreason endtype"),
  skipped: words("skipped skip isskipped isskip wasskipped"),
  type: words("playtype eventtype event entrytype itemtype contenttype mediatype type kind category group"),
};
const NEEDS_TRACK = [
  ["artist", "artist_id", "track_id"],
  ["title", "track_id"],
];

export const INPUT_SCHEMAS: Record<InputKind, TableSchema> = {
  spins: {
    columns: {
      station,
      station_name: stationName,
      format,
      ...track,
      ...play,
      spins: words(`spins spincount ${COUNT}`),
      days: words("days daycount"),
    },
    needs: [...NEEDS_TRACK, ["played_at", "spins + days"]],
  },
  artistStations: {
    columns: {
      seed_artist_id: suffixed(SEED, "id"),
      seed_artist: [...named(SEED), ...named("station")],
      user,
      ...track,
      ...play,
      starts: words(`starts startcount trials ${COUNT}`),
      completions: words("completions completioncount completes successes"),
      completed: words("completed complete iscompleted finished"),
    },
    needs: [
      ["seed_artist", "seed_artist_id"],
      ...NEEDS_TRACK,
      ["starts + completions", "completed", "end_reason", "skipped"],
    ],
  },
  listens: {
    columns: { user, ...track, ...play, plays: words(COUNT) },
    needs: [NEEDS_TRACK[0]],
  },
  stations: {
    columns: {
      station: [...suffixed(STATION, "id"), "id", ...station, "name"],
      name: ["name", ...stationName],
      format: [...format, ...named("genre")],
    },
    needs: [["station"], ["format"]],
  },
  artists: {
    columns: { artist_id: [...artistId, "id"], artist: [...artist, "name"], genres, artwork },
    needs: [
      ["artist", "artist_id"],
      ["genres", "artist + artist_id"],
    ],
  },
  tracks: {
    columns: {
      ...track,
      track_id: [...trackId, "id"],
      title: [...title, "name"],
      genres,
      explicit: words("explicit isexplicit"),
      markets: words("markets availablemarkets territories countries"),
      available_from: ["availablefrom"],
      available_to: words("availableto availableuntil"),
    },
    needs: [["artist", "artist_id"], ["title"]],
  },
};

const lastResorts: TableSchema["lastResorts"] = (matched, headers) => [
  // Beside a column of dates, one called `timestamp` or `played at` may hold the time of day alone.
  ["time", "played_at" in matched ? DATE_ALONE : []],
  // In Last.fm's JSON a scrobble's title is its `name`.
  ["title", headers.includes("date.uts") ? ["name"] : []],
  // A page of Last.fm that has one scrobble holds it bare, and not in a list.
  ...Object.entries({ artist: "artisttext", title: "name", album: "albumtext", played_at: "dateuts" }).map(
    ([column, header]): [string, string[]] => [column, [`recenttrackstrack${header}`]],
  ),
  ["user", headers.includes("recenttracks.track.name") ? ["recenttracksattruser"] : []],
];

/** The end of a header that names something, as in `anon_user_key` or `song_label`. */
const naming = (stems: string): RegExp =>
  new RegExp(`(?:${words(stems).join("|")})(?:name|title|label|text|id|key|code|hash|sha1|uuid|guid)?$`);

/** Headers that we cannot match, but which probably hold a column that a log may otherwise do without. */
const LOOKS_LIKE = {
  user: naming(
    `${USER} username person (?<![ug])uid login email owner household visitor viewer nutzer utilisateur usuario ^who ^fan ^client`,
  ),
  station: naming(`${STATION} outlet network broadcaster calls sender emisora ^service ^stream`),
  title:
    /^(?!album|release|playlist|episode|audiobook|show|station|channel).*(?:title|tit(?:el|re|ulo|olo)|song|track|tune|cancion)(?:name|text|label|description)?$|^(?:name|itemname|work)$/,
};

/** Whether these are the headers of a service's export of one person's listening. */
export const isPersonalExport = (headers: string[]): boolean =>
  headers.some((header) =>
    /^(?:ms_?played|track_metadata\.track_name|uts|utc_time|.*date\.uts|apple id number)$/i.test(header),
  );

/** The column that says whose log it is. A file without one is the log of a single station or listener. */
export const OWNER_COLUMN: Partial<Record<InputKind, "station" | "user">> = {
  spins: "station",
  listens: "user",
};

/**
 * What a file with these headers must have. An optional column is needed where an unmatched header looks like it,
 * since to go on would merge people or drop titles. A list of tracks that was only found in a folder is not a log,
 * and in an export's folder nor are totals without a user. `notDates` are headers whose values proved to be no dates.
 */
export function schemaFor(
  input: InputKind,
  headers: string[],
  { overrides, label, place, notDates }: InputPath & { overrides: Map<string, string>; notDates: string[] },
): TableSchema {
  const { columns, needs } = INPUT_SCHEMAS[input];
  const chosen = new Map([...overrides].filter(([, header]) => header));
  const schema = { columns: { ...columns }, needs: [...needs], overrides: chosen, lastResorts };
  if (notDates.length > 0) schema.columns.played_at = playedAt.filter((header) => !notDates.includes(header));
  const owner = OWNER_COLUMN[input];
  if (!owner) return schema;
  const matched = matchColumns(headers, schema);
  const spare = headers
    .filter((_, at) => !Object.values(matched).includes(at))
    .map(plainHeader)
    // In one person's export, the client is the app that played the track.
    .filter((header) => !(header.startsWith("client") && isPersonalExport(headers)));
  const isSuspected = (column: keyof typeof LOOKS_LIKE): boolean =>
    overrides.get(column) !== "" && spare.some((header) => LOOKS_LIKE[column].test(header));
  if (isSuspected(owner) && !(label && input === "spins")) schema.needs.push([owner]);
  if (input !== "listens" || !NEEDS_TRACK[0].some((column) => column in matched)) return schema;
  if ("artist" in matched && isSuspected("title")) schema.needs.push(["title", "track_id"]);
  // A second column keeps a line such as `Artist,All` above the header from being taken for it.
  const others = { named: ["plays", "title"], folder: ["plays"], export: [] };
  schema.needs.push(["user", "played_at", ...others[place]]);
  return schema;
}

/** Reads the values of `--column`. An empty header says that no unmatched header is that column. */
export function parseOverrides(pairs: string[]): Map<string, string> {
  const known = new Set(Object.values(INPUT_SCHEMAS).flatMap(({ columns }) => Object.keys(columns)));
  return new Map(
    pairs.map((pair) => {
      const [, name = "", header] = /^(.+?)=(.*)$/.exec(pair) ?? [];
      const column = [...known].find(
        (ours) => plainHeader(ours) === plainHeader(name).replace(/^genre$/, "genres"),
      );
      if (column) return [column, header];
      throw new HorotoneError(
        "BAD_CONFIGURATION",
        `--column ${pair}: expected NAME=HEADER, where NAME is one of ${[...known].join(", ")}.`,
      );
    }),
  );
}
