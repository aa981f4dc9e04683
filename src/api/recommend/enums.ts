import type { RecommendationOutcome } from "../../app/explain/recommendation.js";
import type { Contribution, ModelName } from "../../ranking/recommender.js";
import type { RuleName } from "../../playlist/rules.js";
import { describedEnum } from "../described-enum.js";

export const ModelEnum = describedEnum<ModelName>("Model", "What ranks a list.", {
  default: "Hyperbolic closeness and posterior evidence, weighted as the build's validation split chose.",
  vectors: "Hyperbolic closeness alone.",
  evidence: "Posterior evidence alone.",
  cmf: "The paper's control: collective matrix factorisation with cosine distance.",
  popularity: "Plays alone, whatever the seeds.",
});

export const BasisEnum = describedEnum<Contribution["basis"]>(
  "ContributionBasis",
  "How a seed leads to an item.",
  {
    link: "A stored link from the seed to the item.",
    path: "A path through another entity, `via`.",
    evidence: "Posterior evidence that is not a stored link, such as two tracks sharing listeners.",
    closeness: "Mere closeness in the ball.",
    factors: "Matrix factorisation.",
    popularity: "Plays alone.",
  },
);

export const RuleEnum = describedEnum<RuleName>("BusinessRule", "What can take an item off a list.", {
  blocked: "An editor's block.",
  deny: "The deny list.",
  allow: "The allow list. Unless it admits very many items, the rest are never ranked, and so not counted.",
  recentlyPlayed: "It was played recently, or is in the history.",
  seed: "It is a seed itself.",
  excludeSeedArtists: "It credits a seed artist.",
  explicit: "It is explicit.",
  unrated: "Explicit tracks are not allowed, and no input says whether it is one.",
  market: "It is not available in the market.",
  availability: "It is not available on the day.",
  oneVersionPerSong: "Another version of the song is on the list, or was played.",
  maxPerArtist: "One of its artists has reached the cap.",
  artistSpacing: "The list ended with no place far enough from its artist's other tracks.",
});

export const OutcomeEnum = describedEnum<RecommendationOutcome>(
  "RecommendationOutcome",
  "The first stage that kept an item off a list, if any did.",
  {
    recommended: "It is on the list.",
    noData: "The build lacks it, or nothing ties it to the seeds.",
    outsideWindow: "The seed played it only outside the lookback window, and nothing else ties them.",
    belowThreshold: "Its link from the seed missed the threshold, and nothing else ties them.",
    pruned: "Its link from the seed was pruned, and nothing else ties them.",
    blocked: "An editor blocked it.",
    filtered: "A rule about the item itself removed it.",
    capped: "A rule about its artist or song removed it, in favour of a better one.",
    outranked: "It passes every rule, but others score higher.",
  },
);
