/** Every constant that shapes the ranking. docs/ranking.md explains each, and gives what it is worth. */
export const PARAMETERS = {
  /** A seed with n listeners or spins keeps n / (n + this) of its vote, and lends the rest to its genres or artists. */
  priorEvidence: 15,
  /** A station's vote is √spins there / (√spins everywhere + √`priorEvidence`) to this power, or hits would follow from everything. */
  airplayDiscount: 0.8,
  /** The weight of the vote that a seed lends to its genres, and of an artist's vote for her own tracks. */
  genreVote: 0.4,
  ownVote: 0.5,
  /** A seed spreads this much over its neighbours, divided by its audience to the power `closenessFalloff`. */
  closenessVote: 4,
  closenessFalloff: 0.25,
  /** The votes for an artist with the seed's very genres are multiplied by 1 + this × the doubt about the seed. */
  kinship: 100,
  /** Lists of artists use this share of the sharpness that the vectors were trained with. */
  artistSoftening: 0.625,
  /** The tracks of the seeds' own artists take at most this share of the places. */
  ownShare: 0.25,
  /** A station's item waits for others only while they have this share of its score. For a taste's, it is squared. */
  quotaFloor: 0.3,
  /** Seeds of a history share a taste if the cosine of their directions in the ball is above this. */
  tasteCosine: 0.3,
  /** The prior odds that an entity's rate of play changed during the window. */
  changeOdds: 0.5,
  /** A dislike damps what is nearer to it than this share of the distance to the nearest like. */
  dislikeReach: 0.5,
  /** At the ends of the adventure dial, scores are multiplied by the audience to plus or minus this power. */
  adventureReach: 0.5,
  /** No data can judge an editor's link or a new release, so its vote matches the score at this place. */
  addedPlace: 5,
};
export type Parameters = typeof PARAMETERS;

/** Bounds on memory and on the work of one query. Raising one changes little but the cost. */
export const LIMITS = {
  /** Votes kept for a live station, a format or a genre; for an artist's station; and for an artist's own tracks. */
  stationVotes: 1024,
  artistVotes: 256,
  ownTracks: 64,
  stationsPerSeed: 12,
  /** Rows are cut short so that a query reads about this many votes for each seed, and this many in all. */
  votesPerSeed: 4096,
  votesRead: { Track: 60_000, Artist: 250_000 },
  /** A closeness vote below this share of the largest is dropped. */
  leastCloseness: 1e-3,
  /** Closeness is voted among this many of the best known, and this many that the seeds suggest. */
  bestKnown: 8192,
  shortlist: 512,
  /** With many seeds, fewer of the best known take part, so that a query measures about this many distances. */
  distances: 500_000,
  /** More seeds than this are a history, which has no kinship and no quotas for stations. */
  fewSeeds: 3,
  /** Quotas hold over this many places. */
  quotaPlaces: 150,
};
