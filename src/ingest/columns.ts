import type { InputKind } from "../core/counts.js";
import { HorotoneError } from "../core/errors.js";
import { plainHeader, type TableSchema } from "../tables/headers.js";

const words = (text: string): string[] => text.split(" ");
const suffixed = (stems: string, suffix: string): string[] => words(stems).map((stem) => stem + suffix);
const named = (stems: string): string[] => words(stems).flatMap((stem) => [`${stem}name`, stem]);

const STATION = "station channel radio callsign radiostation callletters";
const ARTIST = "artist performer artists trackartist trackartists";
const USER = "user listener profile account customer subscriber member";
const SEED = "seedartist seed stationartist artiststation";
const COUNT = "plays playcount count weight listens listencount scrobbles streams totalplays timesplayed";

const station = [...suffixed(STATION, "id"), ...words(STATION), ...suffixed(STATION, "name")];
const stationName = named(STATION);
const format = named("format stationformat radioformat channelformat channelgenre stationgenre");
const user = [...suffixed(USER, "id"), ...named(USER)];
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
  ...named("title tracktitle songtitle song track"),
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
  ...words("date playeddate startedat utctime endtime played day time timeplayed playtime airtime starttime"),
].flatMap((header) => [header, `${header}utc`]);

const DATE_ALONE = words("date playdate airdate dateplayed");

const track = {
  track_id: trackId,
  artist_id: artistId,
  artist,
  title,
  album,
  duration: words("durationseconds durationsec durations duration length"),
  duration_ms: words("durationms trackmetadataadditionalinfodurationms"),
  artwork,
  isrc: words("isrc isrccode trackmetadataadditionalinfoisrc"),
};
const when = {
  played_at: playedAt,
  time: words("time timeplayed playedtime playtime airtime starttime timeofday timeutc played"),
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
      ...when,
      spins: words(`spins spincount ${COUNT}`),
      days: words("days daycount"),
    },
    needs: [["station"], ...NEEDS_TRACK, ["played_at", "spins + days"]],
  },
  artistStations: {
    columns: {
      seed_artist_id: suffixed(SEED, "id"),
      seed_artist: [...named(SEED), ...named("station")],
      user,
      ...track,
      ...when,
      starts: words(`starts startcount trials ${COUNT}`),
      completions: words("completions completioncount completes successes"),
      completed: words("completed complete iscompleted finished"),
    },
    needs: [["seed_artist", "seed_artist_id"], ...NEEDS_TRACK, ["starts + completions", "completed"]],
  },
  listens: {
    columns: { user, ...track, ...when, plays: words(COUNT), ms_played: ["msplayed"] },
    needs: [["user"], NEEDS_TRACK[0]],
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

export const lastResorts: TableSchema["lastResorts"] = (matched, headers) => [
  // Beside a column of dates, one called `timestamp` or `played at` may hold the time of day alone.
  ["time", "played_at" in matched ? DATE_ALONE : []],
  // In Last.fm's JSON a scrobble's title is its `name`.
  ["title", headers.includes("date.uts") ? ["name"] : []],
];

/** Reads the values of `--column`. */
export function parseOverrides(pairs: string[]): Map<string, string> {
  const known = new Set(Object.values(INPUT_SCHEMAS).flatMap(({ columns }) => Object.keys(columns)));
  return new Map(
    pairs.map((pair) => {
      const [, name = "", header] = /^(.+?)=(.+)$/.exec(pair) ?? [];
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
