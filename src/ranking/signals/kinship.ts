import { cached } from "../../core/cached.js";
import { kindRange } from "../../core/entities.js";
import type { Graph } from "../../graph/graph.js";
import { artistsWithCorrectedGenre, primaryGroups } from "../../graph/groups.js";
import { Tally } from "../../math/tally.js";
import { derivedKey } from "../../text/names.js";
import type { Seed } from "../recommender.js";

/** The keys of an artist's genres. */
type Genres = readonly string[];

/** Every genre that the catalogue lists for an artist, primary or not. A rare genre weighs more than a common one. */
class GenreLists {
  private readonly keys = new Map<string, string>();
  private readonly artistsByGenre = new Map<string, number[]>();
  private readonly artistCount: number;
  /** For each artist, the length of her vector of genres. It is 0 if she has none. */
  readonly lengths: Float32Array;
  /** For each artist, herself, and for each track, its lead artist. */
  readonly leads: Uint32Array;
  private readonly kinships = new Tally();

  constructor(private readonly build: Graph) {
    const { start, end } = kindRange(build.data.entities, "Artist");
    this.artistCount = end - start;
    for (let artist = start; artist < end; artist++)
      for (const genre of this.listed(artist)) cached(this.artistsByGenre, genre, () => []).push(artist);
    const squares = new Float32Array(end);
    for (const [genre, artists] of this.artistsByGenre) {
      const weight = this.weightOf(genre);
      for (const artist of artists) squares[artist] += weight;
    }
    this.lengths = squares.map(Math.sqrt);
    const { offsets, items } = build.data.entities.performers;
    this.leads = new Uint32Array(build.count).map((_, entity) =>
      offsets[entity + 1] > offsets[entity] ? items[offsets[entity]] : entity,
    );
  }

  /** An editor's choice replaces the first of an artist's listed genres, or all of them if it is not among them. */
  genresOf(graph: Graph, artist: number): Genres {
    const listed = graph.isProvisional(artist) ? [] : this.listed(artist);
    if (!graph.once(artistsWithCorrectedGenre).has(artist)) return listed;
    const chosen = primaryGroups(graph, artist).map((genre) => graph.key(genre));
    return listed.includes(chosen[0]) ? [...new Set([...chosen, ...listed.slice(1)])] : chosen;
  }

  /** The cosine between the genres of `seeds` and other genres, or those of each listed artist. It holds until the next call. */
  kinshipTo(seeds: readonly Genres[]): { of: (genres: Genres) => number; ofListed: Float64Array } {
    const { lengths, kinships } = this;
    const shares = new Map<string, number>();
    for (const genres of seeds) {
      const length = this.lengthOf(genres);
      for (const genre of genres)
        shares.set(genre, Math.max(shares.get(genre) ?? 0, this.weightOf(genre) / length));
    }
    kinships.reset(lengths.length);
    for (const [genre, share] of shares)
      for (const artist of this.artistsByGenre.get(genre) ?? [])
        kinships.add(artist, share / lengths[artist]);
    return {
      of: (genres) =>
        genres.reduce((sum, genre) => sum + (shares.get(genre) ?? 0), 0) / this.lengthOf(genres),
      ofListed: kinships.values,
    };
  }

  private listed(artist: number): Genres {
    const names = this.build.details(artist)?.genres ?? [];
    return names.map((name) => cached(this.keys, name, () => derivedKey("Genre", name)));
  }

  private weightOf(genre: string): number {
    return Math.log(1 + this.artistCount / (this.artistsByGenre.get(genre)?.length ?? 1)) ** 2;
  }

  private lengthOf(genres: Genres): number {
    return Math.sqrt(genres.reduce((sum, genre) => sum + this.weightOf(genre), 0));
  }
}

function genreLists(build: Graph): GenreLists {
  return new GenreLists(build);
}

const UNKNOWN = -1;

/**
 * A station plays many styles, and its votes cannot tell which is the seed's. So each vote is multiplied by
 * 1 + `boost` × the cosine between its artist's genres and the seeds', over the usual size of that factor.
 * An artist whose genres are unknown keeps her votes.
 */
export function weighByGenre(graph: Graph, seeds: readonly Seed[], boost: number, votes: Tally): void {
  if (boost === 0) return;
  const lists = graph.asBuilt.once(genreLists);
  const { leads, lengths } = lists;
  const ofSeeds = seeds.map(({ entity }) =>
    graph
      .artistsOf(entity)
      .flatMap((artist) => graph.members(artist))
      .filter((artist) => lists.genresOf(graph, artist).length > 0),
  );
  // The others' kin would crowd out what a seed without genres votes for.
  if (ofSeeds.some((artists) => artists.length === 0)) return;
  const own = ofSeeds.flat();
  const { of, ofListed } = lists.kinshipTo(own.map((artist) => lists.genresOf(graph, artist)));
  const corrected = graph.once(artistsWithCorrectedGenre);
  const leadOf = (entity: number): number =>
    entity < leads.length ? leads[entity] : (graph.artistsOf(entity)[0] ?? entity);
  const kinshipOf = (artist: number): number => {
    if (corrected.size === 0 || !corrected.has(artist))
      return lengths[artist] > 0 ? ofListed[artist] : UNKNOWN;
    const genres = lists.genresOf(graph, artist);
    return genres.length > 0 ? of(genres) : UNKNOWN;
  };

  // The usual factor is the geometric mean over the votes for other artists.
  const { touched, values, size } = votes;
  let [logs, weights] = [0, 0];
  for (let at = 0; at < size; at++) {
    const artist = leadOf(touched[at]);
    const kinship = kinshipOf(artist);
    if (kinship === UNKNOWN || (kinship > 0 && own.includes(artist))) continue;
    weights += values[touched[at]];
    if (kinship > 0) logs += values[touched[at]] * Math.log(1 + boost * kinship);
  }
  const scale = Math.exp(-logs / (weights || 1));
  for (let at = 0; at < size; at++) {
    const kinship = kinshipOf(leadOf(touched[at]));
    if (kinship !== UNKNOWN) values[touched[at]] *= scale * (1 + boost * kinship);
  }
}
