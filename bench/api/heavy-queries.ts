import type { GraphQLRequest, ServerProcess } from "./server-process.js";

/** Entities of the served build, by the name of their kind in the API, the most played first. */
export type Catalogue = Record<
  "FORMAT" | "STATION" | "GENRE" | "ARTIST" | "TRACK",
  { id: string; key: string; name: string }[]
>;

export async function readCatalogue(server: Pick<ServerProcess, "list">): Promise<Catalogue> {
  const kinds = ["FORMAT", "STATION", "GENRE", "ARTIST", "TRACK"];
  const lists = await Promise.all(kinds.map(async (kind) => [kind, await server.list(kind, 2000)]));
  return Object.fromEntries(lists);
}

/** `count` copies of a selection, each under an alias of its own. */
export function aliased(count: number, selection: string | ((at: number) => string)): string {
  const each = (at: number): string => (typeof selection === "string" ? selection : selection(at));
  return Array.from({ length: count }, (_, at) => `a${at}: ${each(at)}`).join(" ");
}

/**
 * Queries near the default limits, each of which strains another part of a server. All are admitted, need no token or
 * database, and are answered without errors. Each `round` gives other texts and variables, so that caches fill.
 */
export function heavyQueries({ ARTIST, TRACK }: Catalogue, round = 0): Record<string, GraphQLRequest> {
  const some = <Item>(items: Item[], length: number): Item[] =>
    Array.from({ length }, (_, at) => items[(at + 37 * round) % items.length]);
  const artistKeys = (count: number): string[] => some(ARTIST, count).map(({ key }) => key);
  const fields = "id key name plays depth";
  return {
    "a query padded with comments": {
      query: `{ __typename } # ${round}\n${`#${"-".repeat(100)}\n`.repeat(9000)}`,
    },
    "long names": {
      query: `query ($names: [String!]) { ${aliased(8, "tracks(names: $names) { id @skip(if: true) }")} }`,
      variables: { names: Array.from({ length: 1000 }, (_, at) => `${round} ${at} ${"É-a ".repeat(120)}`) },
    },
    "playlists of 10,000 plays": {
      query: `query ($history: [PlayInput!]) { ${aliased(6, (at) => `playlist(input: { history: $history, adventure: 0.${at} }) { items { reason } }`)} }`,
      variables: {
        history: some(TRACK.slice(0, TRACK.length / 2), 10_000).map(({ key }) => ({
          trackKey: key.slice(0, 60),
        })),
      },
    },
    "lists for 300 artists": {
      query: `query ($keys: [String!]) { artists(keys: $keys) {
        recommendedTracks(adventure: ${(round % 100) / 100}) { edges { score reason node { key name } } } } }`,
      variables: { keys: artistKeys(300) },
    },
    "unknown seeds sent back": {
      query: `query ($seeds: [SeedInput!]!) { recommendedTracks(seeds: $seeds) { ${aliased(5, "unknownSeeds")} } }`,
      variables: {
        seeds: Array.from({ length: 2000 }, (_, at) => ({
          kind: "TRACK",
          key: `${round} ${at} `.padEnd(400, "x"),
        })),
      },
    },
    "a wide answer": {
      query: `query Wide${round}($keys: [String!]) { artists(keys: $keys) { ${aliased(80, "name")} embedding ${fields} } }`,
      variables: { keys: artistKeys(1000) },
    },
    "nested links": {
      query: `query Nested${round}($keys: [String!]) { artists(keys: $keys) {
        parents(first: 30) { edges { node { children(first: 100) { totalCount edges { node { ${fields} } } } } } } } }`,
      variables: { keys: artistKeys(3) },
    },
    "nearest neighbours": {
      query: `query ($keys: [String!]) { artists(keys: $keys) { nearest(first: 10) { edges { distance } } } }`,
      variables: { keys: artistKeys(1000) },
    },
    searches: {
      query: `{ ${aliased(150, (at) => `search(text: ${JSON.stringify(`${some(TRACK, 150)[at].name.slice(1, 40)}x`)}) { name }`)} }`,
    },
  };
}
