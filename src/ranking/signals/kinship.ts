import { cached } from "../../core/cached.js";
import { kindRange } from "../../core/entities.js";
import type { Graph } from "../../graph/graph.js";
import { artistsWithCorrectedGenre } from "../../graph/groups.js";
import { Tally } from "../../math/tally.js";
import type { Seed } from "../recommender.js";

/** Every genre that the catalogue lists for an artist, primary or not. A rare genre weighs more than a common one. */
class GenreLists {
  private readonly genres = new Map<string, { artists: number[]; weight: number }>();
  /** For each artist, the length of her vector of genres. */
  private readonly lengths: Float32Array;
  /** For each artist, herself, and for each track, its lead artist. It is −1 if she has no genres. */
  readonly listedArtists: Int32Array;
  private readonly kinships = new Tally();

  constructor(private readonly build: Graph) {
    const { start, end } = kindRange(build.data.entities, "Artist");
    for (let artist = start; artist < end; artist++)
      for (const name of this.namesOf(artist))
        cached(this.genres, name, () => ({ artists: [], weight: 0 })).artists.push(artist);
    const squares = new Float32Array(end);
    for (const genre of this.genres.values()) {
      genre.weight = Math.log(1 + (end - start) / genre.artists.length) ** 2;
      for (const artist of genre.artists) squares[artist] += genre.weight;
    }
    this.lengths = squares.map(Math.sqrt);
    const { offsets, items } = build.data.entities.performers;
    this.listedArtists = new Int32Array(build.count).map((_, entity) => {
      const artist = offsets[entity + 1] > offsets[entity] ? items[offsets[entity]] : entity;
      return squares[artist] > 0 ? artist : -1;
    });
  }

  /** For each artist, the cosine between her genres and those of `seeds`. It holds until the next call. */
  kinshipTo(seeds: readonly number[]): Float64Array {
    const { lengths, kinships } = this;
    const shares = new Map<string, number>();
    for (const seed of seeds)
      for (const name of this.namesOf(seed))
        shares.set(name, Math.max(shares.get(name) ?? 0, 1 / lengths[seed]));
    kinships.reset(lengths.length);
    for (const [name, share] of shares) {
      const { artists, weight } = this.genres.get(name)!;
      for (const artist of artists) kinships.add(artist, (share * weight) / lengths[artist]);
    }
    return kinships.values;
  }

  private namesOf(artist: number): readonly string[] {
    return this.build.details(artist)?.genres ?? [];
  }
}

function genreLists(build: Graph): GenreLists {
  return new GenreLists(build);
}

/**
 * A station plays many styles, and its votes cannot tell which is the seed's. So each vote is multiplied by
 * 1 + `boost` × the cosine between its artist's genres and the seeds', over the usual size of that factor.
 * An artist whose genres are unknown keeps her votes, and so does one whose listed genre an editor has overruled.
 */
export function weighByGenre(graph: Graph, seeds: readonly Seed[], boost: number, votes: Tally): void {
  if (boost === 0) return;
  const lists = graph.asBuilt.once(genreLists);
  const { listedArtists } = lists;
  const corrected = artistsWithCorrectedGenre(graph);
  const listedArtist = (entity: number): number => {
    const artist = entity < listedArtists.length ? listedArtists[entity] : -1;
    return corrected.size > 0 && corrected.has(artist) ? -1 : artist;
  };
  const ofSeeds = seeds.map(({ entity }) =>
    graph
      .artistsOf(entity)
      .flatMap((artist) => graph.members(artist))
      .filter((artist) => listedArtist(artist) >= 0),
  );
  // The others' kin would crowd out what a seed without genres votes for.
  if (ofSeeds.some((artists) => artists.length === 0)) return;
  const own = ofSeeds.flat();
  const kinship = lists.kinshipTo(own);

  // The usual factor is the geometric mean over the votes for other artists.
  const { touched, values, size } = votes;
  let [logs, weights] = [0, 0];
  for (let at = 0; at < size; at++) {
    const artist = listedArtist(touched[at]);
    if (artist < 0 || (kinship[artist] > 0 && own.includes(artist))) continue;
    weights += values[touched[at]];
    if (kinship[artist] > 0) logs += values[touched[at]] * Math.log(1 + boost * kinship[artist]);
  }
  const scale = Math.exp(-logs / (weights || 1));
  for (let at = 0; at < size; at++) {
    const artist = listedArtist(touched[at]);
    if (artist >= 0) values[touched[at]] *= scale * (1 + boost * kinship[artist]);
  }
}
