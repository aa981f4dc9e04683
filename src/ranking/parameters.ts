import { CHANNELS, type ByKind, type RankerWeights } from "../core/ranker-model.js";

/** Where validation starts from, and what data too small to validate keeps. */
const STARTING_WEIGHTS: RankerWeights = {
  trackListeners: 1,
  artistListeners: 1,
  trackAirplay: 0.5,
  artistAirplay: 0.5,
  roster: 1,
  ownTracks: 0.25,
  relatedArtists: 0.25,
  genre: 0.03,
  closeness: 0.06,
  sharpness: 1,
  popularity: 0,
  softened: 0,
};

export const DEFAULT_WEIGHTS: ByKind<RankerWeights> = { Track: STARTING_WEIGHTS, Artist: STARTING_WEIGHTS };

function amended(weights: ByKind<RankerWeights>, changes: Partial<RankerWeights>): ByKind<RankerWeights> {
  return { Track: { ...weights.Track, ...changes }, Artist: { ...weights.Artist, ...changes } };
}

export function evidenceAlone(weights: ByKind<RankerWeights>): ByKind<RankerWeights> {
  return amended(weights, { closeness: 0 });
}

export const CLOSENESS_ONLY: Partial<RankerWeights> = {
  ...Object.fromEntries(CHANNELS.map((channel) => [channel, 0])),
  closeness: 1,
  popularity: 0,
};

export function vectorsAlone(weights: ByKind<RankerWeights>): ByKind<RankerWeights> {
  return amended(weights, CLOSENESS_ONLY);
}
