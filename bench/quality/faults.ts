import { cached } from "../../src/core/cached.js";
import type { Counts } from "../../src/core/counts.js";
import { kindRange } from "../../src/core/entities.js";
import { rowOf } from "../../src/core/rows.js";
import type { Graph } from "../../src/graph/graph.js";
import { groupOf } from "../../src/graph/groups.js";
import { findByName } from "../../src/graph/lookup.js";
import { listOf } from "../../src/playlist/list.js";
import { defaultRules } from "../../src/playlist/rules.js";
import type { TrainedModels } from "../../src/ranking/fit-ranker.js";
import type { Seed } from "../../src/ranking/recommender.js";
import type { BenchContext } from "../suite.js";
import { mean, readData } from "./contest.js";

const ARTISTS = 1000;
/** The ranker has no such list. It only tells this benchmark what is out of season in March. */
const SEASONAL =
  /christmas|xmas|santa\b(?! (monica|fe|ana|barbara|cruz))|sleigh|jingle bell|noel|navidad|mistletoe|rudolph|silent night|winter wonderland|let it snow|frosty/i;
const MINOR_SHARE = 0.2;
/** With fewer than the first, an artist's listeners are not used at all, and so prove nothing. */
const FEW_LISTENERS = [5, 12];
/** A track has stopped if it had at least this many spins, and none in the last weeks of the window. */
const STOPPED = { spins: 10, weeks: 8 };

type Shares = Map<number, number>;

/** A build, with the spins of each track and artist by station. */
export interface Radio extends Pick<TrainedModels, "graph" | "recommenders"> {
  counts: Counts;
}

/** SiriusXM and both Last.fm sets. The two sets number their listeners alike, so one is labelled. */
export function readEverything(context: BenchContext): Promise<Counts> {
  return readData(context, {
    spins: ["siriusxm/spins"],
    artists: ["artist-genres", "hetrec=lastfm-artists/artists.tsv.gz"],
    listens: ["lastfm-tracks/listens.tsv.gz", "hetrec=lastfm-artists/listens.tsv.gz"],
    tracks: ["lastfm-tracks/tracks.tsv.gz"],
  });
}

export function topTracks(
  { graph, recommenders }: Omit<Radio, "counts">,
  seeds: Seed[],
  count: number,
): number[] {
  const list: number[] = [];
  const query = { kind: "Track" as const, seeds, rules: defaultRules() };
  for (const { entity } of listOf(graph, recommenders.default!, query, { onRemoved: () => {} }))
    if (list.push(entity) === count) break;
  return list;
}

/** For each track and artist, the share of its spins in each group of stations. A track's artists share its spins. */
function sharesBy({ entities, stations }: Counts, groupOf: (station: number) => number): Map<number, Shares> {
  const all = new Map<number, Shares>();
  const { start, end } = kindRange(entities, "Station");
  for (let station = start; station < end; station++) {
    rowOf(stations, station).forEach((track, at) => {
      const artists = rowOf(entities.performers, track);
      for (const entity of [track, ...artists]) {
        const spins = cached(all, entity, (): Shares => new Map());
        const hits = stations.hits[stations.offsets[station] + at] / (entity === track ? 1 : artists.length);
        spins.set(groupOf(station), (spins.get(groupOf(station)) ?? 0) + hits);
      }
    });
  }
  for (const spins of all.values()) {
    const total = [...spins.values()].reduce((a, b) => a + b);
    for (const [group, count] of spins) spins.set(group, count / total);
  }
  return all;
}

/** Whether over half of a list is best explained by one station that has a small share of the seed's spins. */
function isTakenOver(seed: Shares, list: readonly (Shares | undefined)[]): boolean {
  const places: Shares = new Map();
  for (const track of list) {
    const [best] = [...(track ?? [])]
      .filter(([station]) => seed.has(station))
      .sort((a, b) => b[1] * seed.get(b[0])! - a[1] * seed.get(a[0])!);
    if (best) places.set(best[0], (places.get(best[0]) ?? 0) + 1);
  }
  const most = Math.max(...seed.values());
  return [...places].some(
    ([station, count]) => 2 * count > list.length && seed.get(station)! < Math.min(MINOR_SHARE, most),
  );
}

/** How far the formats that play an artist's list overlap with those that play the artist, from 0 to 1. */
function formatFit(radio: Radio): (artist: number) => number {
  const formats = sharesBy(radio.counts, (station) => groupOf(radio.graph, station) ?? station);
  const overlap = (a: Shares, b: Shares = new Map()): number =>
    [...a].reduce((all, [format, share]) => all + Math.min(share, b.get(format) ?? 0), 0);
  return (artist) =>
    mean(
      topTracks(radio, [{ entity: artist, weight: 1 }], 10).map((track) =>
        overlap(formats.get(artist)!, formats.get(track)),
      ),
    );
}

function stoppedTracks({ entities, stations, weekly }: Counts): (track: number) => boolean {
  const lastWeek = new Uint16Array(entities.keys.length);
  stations.items.forEach((track, at) => {
    for (const week of weekly.weeks.subarray(weekly.offsets[at], weekly.offsets[at + 1]))
      lastWeek[track] = Math.max(lastWeek[track], week);
  });
  const end = lastWeek.reduce((a, b) => Math.max(a, b));
  return (track) => entities.plays[track] >= STOPPED.spins && lastWeek[track] <= end - STOPPED.weeks;
}

export function mostPlayedArtists(graph: Graph): number[] {
  const artists: number[] = [];
  graph.eachOfKind("Artist", (artist) => artists.push(artist));
  return artists.sort((a, b) => graph.plays(b) - graph.plays(a)).slice(0, ARTISTS);
}

/** Faults that averages hide, counted over the lists of the most played artists. */
export function listFaults(radio: Radio): { outOfSeason: number[]; takenOver: number[]; survival: number } {
  const { graph } = radio;
  const stations = sharesBy(radio.counts, (station) => station);
  const hasStopped = stoppedTracks(radio.counts);
  const lists = mostPlayedArtists(graph).map((artist) => {
    const seed = { entity: artist, weight: 1 };
    const list = topTracks(radio, [seed], 20);
    const top = list.slice(0, 10);
    const disliked = top.find((track) => !graph.performers(track).includes(artist)) ?? top[0];
    const after = topTracks(radio, [seed, { entity: disliked, weight: -1 }], 10);
    return {
      artist,
      outOfSeason: top.some((track) => SEASONAL.test(graph.name(track)) || hasStopped(track)),
      takenOver: isTakenOver(
        stations.get(artist)!,
        list.map((track) => stations.get(track)),
      ),
      survival: top.filter((track) => after.includes(track)).length / (top.length - 1),
    };
  });
  const having = (fault: "outOfSeason" | "takenOver"): number[] =>
    lists.filter((list) => list[fault]).map(({ artist }) => artist);
  return {
    outOfSeason: having("outOfSeason"),
    takenOver: having("takenOver"),
    survival: mean(lists.map(({ survival }) => survival)),
  };
}

/** The share of their fit to their formats that the most played artists' lists keep, where a few listeners are added. */
export function fitKept(radio: Radio, withListeners: Radio, listeners: Uint32Array): number {
  const [before, after] = [radio, withListeners].map(formatFit);
  const pairs = mostPlayedArtists(radio.graph)
    .map((artist) => [artist, findByName(withListeners.graph, "Artist", radio.graph.name(artist))!])
    .filter(([, same]) => listeners[same] >= FEW_LISTENERS[0] && listeners[same] <= FEW_LISTENERS[1]);
  return mean(pairs.map(([, same]) => after(same))) / mean(pairs.map(([artist]) => before(artist)));
}
