import { blockTest } from "../graph/blocks.js";
import type { Graph } from "../graph/graph.js";
import { linkList } from "../graph/links.js";
import type { Seed } from "../ranking/recommender.js";
import { dayText } from "../text/dates.js";

/** What a caller asks of one list. Entities are indexes into the graph. */
export interface BusinessRules {
  /** Most tracks that credit one artist, as lead or as guest. */
  maxPerArtist?: number;
  /** Fewest tracks between two that share an artist. */
  artistSpacing?: number;
  oneVersionPerSong: boolean;
  recentlyPlayed: readonly number[];
  excludeSeedArtists: boolean;
  /** With false, a track must be rated as clean. */
  allowExplicit: boolean;
  /** Two upper-case letters. */
  market?: string;
  /** The day, as `YYYY-MM-DD`, on which a track must be available. */
  availableOn: string;
  /** An artist stands for its tracks too; a genre, station or format for all that it links to. */
  allow?: readonly number[];
  deny: readonly number[];
}

/** Everything that can take an item off a list, in the order in which it is checked, and how to say so. */
export const REMOVAL_CAUSES = {
  blocked: "an editor has blocked it",
  deny: "it is on the deny list",
  allow: "it is not on the allow list",
  recentlyPlayed: "it was played recently",
  seed: "it is one of the seeds",
  excludeSeedArtists: "the seed artists are excluded",
  explicit: "it is explicit",
  unrated: "no input says whether it is explicit",
  market: "it is not available in this market",
  availability: "it is not available on this day",
  oneVersionPerSong: "another version of the song is on the list, is a seed or was played",
  maxPerArtist: "other tracks have used up its artist's share",
  artistSpacing: "no place on the list is far enough from its artist's other tracks",
};
export type RuleName = keyof typeof REMOVAL_CAUSES;
export const RULE_NAMES = Object.keys(REMOVAL_CAUSES) as RuleName[];

/** Past this, filtering the whole ranking is quicker than sorting all that is allowed. */
const MAX_CANDIDATES_LISTED = 20_000;

export function defaultRules(now = Date.now()): BusinessRules {
  return {
    oneVersionPerSong: true,
    recentlyPlayed: [],
    excludeSeedArtists: false,
    allowExplicit: true,
    availableOn: dayText(now / 1000),
    deny: [],
  };
}

/** The entities named, with all that a format, station or genre among them links to. */
function withMembers(graph: Graph, named: readonly number[]): Set<number> {
  const members = new Set(named);
  for (const entity of members) {
    const kind = graph.kind(entity);
    if (kind === "Artist" || kind === "Track") continue;
    for (const child of linkList(graph, entity, "children").entities) members.add(child);
  }
  return members;
}

/** Every entity of `kind` that an allow list admits, so that a ranker need not offer the rest. Undefined if many. */
export function allowedCandidates(
  graph: Graph,
  allow: readonly number[],
  kind: "Track" | "Artist",
): number[] | undefined {
  const found = new Set<number>();
  for (const member of withMembers(graph, allow)) {
    if (graph.kind(member) === kind) found.add(member);
    else if (kind === "Track") for (const track of graph.tracksBy(member)) found.add(track);
    if (found.size > MAX_CANDIDATES_LISTED) return undefined;
  }
  return [...found];
}

/** Makes the test of the rules that look at one item alone. It names the first rule that the item breaks. */
export function itemFilter(
  graph: Graph,
  seeds: readonly Seed[],
  rules: BusinessRules,
): (entity: number) => RuleName | undefined {
  const allSeeds = new Set(seeds.map(({ entity }) => entity));
  const liked = seeds.filter(({ weight }) => weight > 0).map(({ entity }) => entity);
  const seedArtists = new Set(liked.flatMap((seed) => graph.artistsOf(seed)));
  // A pair blocked from an artist holds for lists seeded by that artist's tracks as well.
  const isBlocked = blockTest(graph, [...liked, ...seedArtists]);
  const denied = withMembers(graph, rules.deny);
  const allowed = rules.allow && withMembers(graph, rules.allow);
  const played = new Set(rules.recentlyPlayed);
  const covers = (list: ReadonlySet<number>, entity: number): boolean =>
    list.size > 0 &&
    (list.has(entity) || graph.performers(entity).some((artist: number) => list.has(artist)));

  return (entity) => {
    if (isBlocked(entity)) return "blocked";
    if (covers(denied, entity)) return "deny";
    if (allowed && !covers(allowed, entity)) return "allow";
    if (played.has(entity)) return "recentlyPlayed";
    if (allSeeds.has(entity)) return "seed";
    if (rules.excludeSeedArtists && covers(seedArtists, entity)) return "excludeSeedArtists";
    const details = graph.details(entity);
    if (!rules.allowExplicit && details?.explicit !== false && graph.kind(entity) === "Track")
      return details?.explicit ? "explicit" : "unrated";
    if (details === null) return undefined;
    if (rules.market && details.markets && !details.markets.includes(rules.market)) return "market";
    const { availableFrom = rules.availableOn, availableTo = rules.availableOn } = details;
    return availableFrom > rules.availableOn || availableTo < rules.availableOn ? "availability" : undefined;
  };
}
