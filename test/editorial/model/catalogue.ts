/** The simulated catalogue that every sequence starts from, and the logs that are written from it. */

export type Kind = "Format" | "Station" | "Genre" | "Artist" | "Track";

/** The smallest unit of identity, such as one spelling of an artist. An entity is one or more things. */
export type Thing = `${Kind}:${string}`;

export const KINDS: Kind[] = ["Format", "Station", "Genre", "Artist", "Track"];
export const kindOf = (thing: Thing): Kind => thing.split(":")[0] as Kind;
/** Namesakes are told apart by a suffix after `@`, which is no part of the name. */
export const nameOf = (thing: Thing): string => thing.split(/[:@]/)[1]!;
export const slug = (name: string): string => name.toLowerCase().replaceAll(" ", "-");
export const idOf = (kind: Kind, key: string): string => Buffer.from(`${kind}:${key}`).toString("base64url");

/** Two spellings that a build takes for one artist until an editor splits them. */
export const MOTH: Thing = "Artist:Moth";
export const OTHER_MOTH: Thing = "Artist:Möth";
/** One title by two artists, which a build takes for one track once the artists are merged. */
export const ECHOES: Thing[] = ["Track:Echo@Piston", "Track:Echo@Rivet"];
export const LIVE_ECHO: Thing = "Track:Echo (Live)";

export const FORMAT_OF = new Map<Thing, Thing>([
  ["Station:forge", "Format:Loud"],
  ["Station:furnace", "Format:Loud"],
  ["Station:glade", "Format:Quiet"],
  ["Station:hedgerow", "Format:Quiet"],
]);

/** The primary genre comes first. Clover has none. */
export const GENRES_OF = new Map<Thing, Thing[]>([
  ["Artist:Anvil", ["Genre:Metal", "Genre:Blues"]],
  ["Artist:Piston", ["Genre:Metal"]],
  ["Artist:Rivet", ["Genre:Blues"]],
  ["Artist:Willow", ["Genre:Folk", "Genre:Blues"]],
  ["Artist:Fern", ["Genre:Metal", "Genre:Folk"]],
  [MOTH, ["Genre:Folk"]],
]);

/** The lead comes first. */
export const CREDITS = new Map<Thing, Thing[]>([
  ["Track:Hammer", ["Artist:Anvil"]],
  ["Track:Tongs", ["Artist:Anvil"]],
  ["Track:Bellows", ["Artist:Anvil", "Artist:Fern"]],
  ["Track:Crank", ["Artist:Piston"]],
  ["Track:Echo@Piston", ["Artist:Piston"]],
  ["Track:Girder", ["Artist:Rivet"]],
  ["Track:Echo@Rivet", ["Artist:Rivet"]],
  ["Track:Catkin", ["Artist:Willow"]],
  ["Track:Riverbank", ["Artist:Willow"]],
  ["Track:Frond", ["Artist:Fern"]],
  ["Track:Spore", ["Artist:Fern"]],
  ["Track:Lucky", ["Artist:Clover"]],
  ["Track:Pasture", ["Artist:Clover"]],
  ["Track:Lantern", [MOTH]],
  ["Track:Cocoon", [MOTH]],
  ["Track:Umlaut", [OTHER_MOTH]],
]);

/** What one build reads. */
export interface Logs {
  credits: Map<Thing, Thing[]>;
  genres: Map<Thing, Thing[]>;
  /** Artists whom these logs write under another name. */
  spellings: Map<Thing, string>;
}

export const FIRST_LOGS: Logs = { credits: CREDITS, genres: GENRES_OF, spellings: new Map() };

export function thingsIn({ credits, genres }: Logs): Thing[] {
  return [...new Set([...FORMAT_OF, ...genres, ...credits].flat(2))];
}

/** The id that the first build gives a thing, or that an added artist or a new genre gets. */
export function firstIdOf(thing: Thing): string {
  const lead = CREDITS.get(thing)?.[0];
  const prefix = lead ? `${slug(nameOf(lead === OTHER_MOTH ? MOTH : lead))}/` : "";
  return idOf(kindOf(thing), prefix + slug(nameOf(thing)));
}

/** The lines of each input file. */
export function filesOf({ credits, genres, spellings }: Logs): Record<string, string[]> {
  const spell = (artist: Thing): string => spellings.get(artist) ?? nameOf(artist);
  const rows = (sources: string[], counts: (noise: number) => string): string[] =>
    sources.flatMap((source, from) =>
      [...credits].flatMap(([track, artists], at) => {
        // Each source skips a third of the tracks. The other spelling of Moth stays the less played.
        if ((at + from) % 3 === 0) return [];
        const noise = artists[0] === OTHER_MOTH ? 1 : 2 + ((7 * at + 5 * from) % 17);
        return `${source},${artists.map(spell).join(" feat. ")},${nameOf(track)},${counts(noise)}`;
      }),
    );
  const logged = new Set([...credits.values()].flat());
  const seeds = (["Artist:Anvil", "Artist:Rivet", "Artist:Willow"] as const).filter((seed) =>
    logged.has(seed),
  );
  return {
    spins: [
      "station,artist,title,spins,days",
      ...rows([...FORMAT_OF.keys()].map(nameOf), (noise) => `${noise ** 2},30`),
    ],
    artistStations: [
      "seed_artist,artist,title,starts,completions",
      ...rows(seeds.map(spell), (noise) => `${10 * noise},${Math.ceil(noise ** 2 / 2)}`),
    ],
    stations: ["station,format", ...[...FORMAT_OF].map((pair) => pair.map(nameOf).join())],
    artists: [
      "artist,genres",
      ...[...genres].map(([artist, list]) => `${spell(artist)},${list.map(nameOf).join(";")}`),
    ],
  };
}
