// Writes the sample's simulated logs from its three catalogue files: npx tsx sample/generate.ts
import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import { randomNormal, seededRandom } from "../src/math/random.js";

type Row = (string | number)[];

const FIRST_DAY = Date.UTC(2026, 4, 4);
const DAY_MS = 86_400_000;
const DAYS = 56;
const SPINS_A_DAY = 18;
const LISTENERS = 600;
/** The first artists of each genre have a seeded station. The others get theirs from co-listening. */
const SEEDS_A_GENRE = 3;
const NEIGHBOUR_GENRES = [
  ["Indie Rock", "Classic Rock"],
  ["Indie Rock", "Electronic"],
  ["Metal", "Classic Rock"],
  ["Country", "Classic Rock"],
  ["Hip Hop", "Soul"],
  ["Hip Hop", "Pop"],
  ["Pop", "Electronic"],
  ["Pop", "Soul"],
];

const random = seededRandom(2019);

function read(name: string): Record<string, string>[] {
  return parse(readFileSync(new URL(name, import.meta.url)), { columns: true });
}

function write(name: string, columns: string[], rows: Row[]): void {
  writeFileSync(
    new URL(name, import.meta.url),
    gzipSync(stringify(rows, { header: true, columns }), { level: 9 }),
  );
}

const artists = read("artists.csv").map(({ artist, genre, styles }) => ({
  name: artist,
  genre,
  styles: styles.split("; "),
}));
type Taste = { name?: string; genre: string; styles: string[] };

// An artist's better-known songs are listed first.
const tracks = artists.flatMap((artist) =>
  read("tracks.csv")
    .filter((track) => track.artist.split(" feat. ")[0] === artist.name)
    .map((track, place) => ({
      artist,
      names: [track.artist, track.title],
      appeal: Math.exp(0.15 * randomNormal(random)) / (1 + place) ** 0.6,
    })),
);

/** How well an artist suits a taste, from 0 to 1. */
function affinity(taste: Taste, artist: Taste): number {
  if (taste.name === artist.name) return 1;
  const neighbours = NEIGHBOUR_GENRES.some(
    (pair) => pair.includes(taste.genre) && pair.includes(artist.genre),
  );
  const byGenre = taste.genre === artist.genre ? 0.4 : neighbours ? 0.03 : 0.004;
  const sharesStyle = artist.styles.some((style) => taste.styles.includes(style));
  return sharesStyle ? 2 * byGenre + 0.1 : byGenre;
}

/** Draws tracks in proportion to their appeal and to how well they suit the tastes. */
function picker(...tastes: Taste[]): () => (typeof tracks)[number] {
  let total = 0;
  const cumulative = tracks.map(({ artist, appeal }) => {
    tastes.forEach((taste, place) => (total += (appeal * affinity(taste, artist)) / (1 + 3 * place)));
    return total;
  });
  return () => {
    const target = random() * total;
    return tracks[cumulative.findIndex((sum) => sum > target)];
  };
}

const time = (day: number): string =>
  new Date(FIRST_DAY + Math.round(day * DAY_MS)).toISOString().replace(".000", "");
const date = (day: number): string => time(day).slice(0, 10);
const anyOf = <Item>(items: Item[]): Item => items[Math.floor(random() * items.length)];

function spins(): Row[] {
  const rows: Row[] = [];
  for (const { station, plays_like } of read("stations.csv")) {
    const [genre, ...styles] = plays_like.split("; ");
    const pick = picker({ genre, styles });
    for (let slot = 0; slot < DAYS * SPINS_A_DAY; slot++)
      rows.push([station, time(slot / SPINS_A_DAY), ...pick().names]);
  }
  // A one-day marathon, which weekly counts give away, and spins too old for the default window.
  for (let hour = 0; hour < 20; hour++)
    rows.push(["canyon", time(30 + (hour + 0.5) / 24), "Willie Nelson", "On the Road Again"]);
  for (let day = -300; day < -295; day++) rows.push(["anvil", time(day), "Dolly Parton", "Jolene"]);
  return rows;
}

function artistStations(): Row[] {
  const seeds = artists.filter(
    (artist) => artists.filter(({ genre }) => genre === artist.genre).indexOf(artist) < SEEDS_A_GENRE,
  );
  return seeds.flatMap((seed) =>
    tracks.flatMap(({ artist, names, appeal }) => {
      const fit = affinity(seed, artist);
      if (random() > 0.2 + 15 * fit) return [];
      const rate = 1 / (1 + Math.exp(1 - 2.6 * Math.sqrt(fit) - 0.7 * appeal - 0.15 * randomNormal(random)));
      return [6, 20, 34, 48].flatMap((day) => {
        const starts = Math.floor((1.5 + 80 * fit * appeal) * 2 * random());
        const completions = Array.from({ length: starts }).filter(() => random() < rate).length;
        return starts > 0 ? [[seed.name, ...names, date(day), starts, completions]] : [];
      });
    }),
  );
}

function listens(): Row[] {
  return Array.from({ length: LISTENERS }, (_, listener) => {
    const favourite = anyOf(artists);
    const pick = picker(favourite, anyOf(artists.filter((other) => affinity(favourite, other) > 0.01)));
    const played = Array.from({ length: 10 + 50 * random() ** 2 }, pick);
    return [...new Set(played)].map((track) => [
      `listener-${listener + 1}`,
      ...track.names,
      played.filter((other) => other === track).length,
      date(Math.floor(random() * DAYS)),
    ]);
  }).flat();
}

write("spins.csv.gz", ["station", "played_at", "artist", "title"], spins());
write(
  "artist-stations.csv.gz",
  ["seed_artist", "artist", "title", "played_at", "starts", "completions"],
  artistStations(),
);
write("listens.csv.gz", ["user", "artist", "title", "plays", "played_at"], listens());
