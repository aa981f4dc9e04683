import type { InputKind } from "../core/counts.js";
import { DAY_SECONDS } from "../core/time.js";
import { apportion, logNormals, type Habit, type World } from "./world.js";

/** A CSV file. No generated cell needs quoting. */
export interface SimulatedTable {
  file: string;
  header: string;
  /** Group `g`, such as a station or a listener, has the rows from `offsets[g]` up to `offsets[g + 1]`. */
  offsets: Float64Array;
  /** Makes the rows of one group. `share` says how far through them a row is, from 0 to 1. */
  group: (group: number) => (row: number, share: number) => string;
}

const SPIN_SHARE = 0.45;
const START_SHARE = 0.15;
/** One artist in this many has a seeded station. The others get theirs from co-listening. */
const SEED_STRIDE = 5;
const EXPLICIT_SHARE = 0.1;

const RADIO: Habit = { home: 0, scene: 0.3, genre: 0.95, neighbourGenres: 0.995, hitBias: 4 };
const ARTIST_STATION: Habit = { home: 0.15, scene: 0.6, genre: 0.92, neighbourGenres: 0.98, hitBias: 2 };
const LISTENER: Habit = { home: 0.15, scene: 0.55, genre: 0.85, neighbourGenres: 0.96, hitBias: 1 };

const FIRST_DAY = Date.UTC(2026, 0, 1);
const DAYS = 182;

/** Gives the time at a share of the simulated half year. Looking its parts up is far faster than a `Date`. */
function clock(): (share: number) => string {
  const iso = (seconds: number): string => new Date(FIRST_DAY + 1000 * seconds).toISOString();
  const days = Array.from({ length: DAYS }, (_, day) => iso(day * DAY_SECONDS).slice(0, 11));
  const times = Array.from({ length: DAY_SECONDS }, (_, second) => `${iso(second).slice(11, 19)}Z`);
  return (share) => {
    const second = Math.floor(share * DAYS * DAY_SECONDS);
    return days[Math.floor(second / DAY_SECONDS)] + times[second % DAY_SECONDS];
  };
}

/** How many rows each log gets. */
export function logRows(rowCount: number): { spins: number; starts: number; listens: number } {
  const [spins, starts] = [Math.round(rowCount * SPIN_SHARE), Math.round(rowCount * START_SHARE)];
  return { spins, starts, listens: rowCount - spins - starts };
}

export function seedCount(artistCount: number): number {
  return Math.ceil(artistCount / SEED_STRIDE);
}

/** Tracks are completed more often the nearer their artist is to the seed, and the bigger a hit they are. */
function completionRate(world: World, seed: number, artist: number, track: number): number {
  const nearness = 1 / (1 + Math.abs(seed - artist) / 10);
  return 0.3 + 0.4 * nearness + 0.25 / Math.sqrt(1 + track - world.firstTrack[artist]);
}

export function tablesOf(world: World): Record<InputKind, SimulatedTable> {
  const { sizes, random } = world;
  const { spins, starts, listens } = logRows(sizes.rowCount);
  const timeAt = clock();
  const genreOfStation = (station: number): number => station % sizes.genreCount;
  return {
    stations: {
      file: "stations.csv",
      header: "station,format",
      offsets: Float64Array.of(0, sizes.stationCount),
      group: () => (station) => `Station ${station},Format ${genreOfStation(station)}`,
    },
    artists: {
      file: "artists.csv",
      header: "artist,genre",
      offsets: Float64Array.of(0, sizes.artistCount),
      group: () => (artist) => `Artist ${artist},Genre ${world.genreOf(artist)}`,
    },
    tracks: {
      file: "tracks.csv",
      header: "track_id,artist,title,explicit",
      offsets: world.firstTrack,
      group: (artist) => (track) => `t${track},Artist ${artist},Song ${track},${random() < EXPLICIT_SHARE}`,
    },
    spins: {
      file: "spins.csv",
      header: "station,track_id,played_at",
      offsets: apportion(spins, logNormals(sizes.stationCount, 0.3, random)),
      group: (station) => {
        const genre = genreOfStation(station);
        const home = world.drawArtist(world.firstArtist(genre), world.firstArtist(genre + 1));
        return (_, share) =>
          `Station ${station},t${world.drawTrack(world.drawArtistNear(home, RADIO), RADIO)},${timeAt(share)}`;
      },
    },
    artistStations: {
      file: "artist-stations.csv",
      header: "seed_artist,track_id,completed,played_at",
      offsets: apportion(starts, logNormals(seedCount(sizes.artistCount), 1, random)),
      group: (group) => (_, share) => {
        const seed = group * SEED_STRIDE;
        const artist = world.drawArtistNear(seed, ARTIST_STATION);
        const track = world.drawTrack(artist, ARTIST_STATION);
        return `Artist ${seed},t${track},${random() < completionRate(world, seed, artist, track) ? 1 : 0},${timeAt(share)}`;
      },
    },
    listens: {
      file: "listens.csv",
      header: "user_id,track_id,played_at",
      offsets: apportion(listens, logNormals(sizes.listenerCount, 0.9, random)),
      group: (listener) => {
        const home = world.drawArtist();
        return () =>
          `u${listener},t${world.drawTrack(world.drawArtistNear(home, LISTENER), LISTENER)},${timeAt(random())}`;
      },
    },
  };
}
