import { bisect } from "../core/bisect.js";
import { sum } from "../math/arrays.js";
import { randomNormal, type Random } from "../math/random.js";
import type { Sizes } from "./sizes.js";

const SCENE_SIZE = 10;
/** The spread of ln(popularity) over artists. The top 1% get about a sixth of the plays. */
const POPULARITY_SPREAD = 1.3;

/** How someone picks music around a home artist. The shares are cumulative, and the rest goes anywhere. */
export interface Habit {
  home: number;
  scene: number;
  genre: number;
  neighbourGenres: number;
  /** 1 picks an artist's tracks by Zipf's law. More keeps closer to the hits. */
  hitBias: number;
}

/** Splits `total` in proportion to `weights`, giving each at least one. Part `i` runs from `[i]` up to `[i + 1]`. */
export function apportion(total: number, weights: Float64Array): Float64Array {
  const whole = sum(weights);
  const offsets = new Float64Array(weights.length + 1);
  let running = 0;
  weights.forEach((weight, at) => {
    running += weight;
    offsets[at + 1] = at + 1 + Math.round((running / whole) * (total - weights.length));
  });
  return offsets;
}

export function logNormals(count: number, spread: number, random: Random): Float64Array {
  return new Float64Array(count).map(() => Math.exp(spread * randomNormal(random)));
}

/**
 * The planted structure. Artists stand in a line, which is cut into genres, and each genre into scenes of about ten.
 * Popularity is log-normal over artists, and follows Zipf's law over an artist's tracks.
 */
export class World {
  /** Artist `a` has the tracks from `firstTrack[a]` up to `firstTrack[a + 1]`, hits first. */
  readonly firstTrack: Float64Array;
  private readonly popularityBefore: Float64Array;

  constructor(
    readonly sizes: Sizes,
    readonly random: Random,
  ) {
    const popularity = logNormals(sizes.artistCount, POPULARITY_SPREAD, random);
    this.firstTrack = apportion(sizes.trackCount, popularity.map(Math.sqrt));
    this.popularityBefore = new Float64Array(sizes.artistCount + 1);
    popularity.forEach(
      (value, artist) => (this.popularityBefore[artist + 1] = this.popularityBefore[artist] + value),
    );
  }

  genreOf(artist: number): number {
    return Math.floor((artist * this.sizes.genreCount) / this.sizes.artistCount);
  }

  firstArtist(genre: number): number {
    const { genreCount, artistCount } = this.sizes;
    return Math.ceil((Math.min(genreCount, Math.max(0, genre)) * artistCount) / genreCount);
  }

  /** An artist from `start` up to `end`, by popularity. */
  drawArtist(start = 0, end = this.sizes.artistCount): number {
    const before = this.popularityBefore;
    const target = before[start] + this.random() * (before[end] - before[start]);
    return bisect(start + 1, end, (at) => before[at] > target) - 1;
  }

  drawArtistNear(home: number, habit: Habit): number {
    const reach = this.random();
    if (reach < habit.home) return home;
    const genre = this.genreOf(home);
    const start = this.firstArtist(genre);
    const end = this.firstArtist(genre + 1);
    const scene = home - ((home - start) % SCENE_SIZE);
    if (reach < habit.scene) return this.drawArtist(scene, Math.min(end, scene + SCENE_SIZE));
    if (reach < habit.genre) return this.drawArtist(start, end);
    if (reach < habit.neighbourGenres)
      return this.drawArtist(this.firstArtist(genre - 1), this.firstArtist(genre + 2));
    return this.drawArtist();
  }

  drawTrack(artist: number, { hitBias }: Habit): number {
    const count = this.firstTrack[artist + 1] - this.firstTrack[artist];
    const rank = Math.floor(Math.exp(Math.log(count + 1) * this.random() ** hitBias));
    return this.firstTrack[artist] + Math.min(count, rank) - 1;
  }
}
