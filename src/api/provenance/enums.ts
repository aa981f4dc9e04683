import type { EvidenceSource, StationFit } from "../../core/links.js";
import { LINK_OUTCOMES } from "../../provenance/explanation.js";
import { describedEnum } from "../described-enum.js";

export const LinkOutcomeEnum = describedEnum(
  "LinkOutcome",
  "Why a link exists, or the first stage that dropped it.",
  LINK_OUTCOMES,
);

export const EvidenceSourceEnum = describedEnum<EvidenceSource>(
  "EvidenceSource",
  "What a station's counts are.",
  {
    spins: "Spins in days, on a live station.",
    completions: "Completions in starts, on the seed artist's station.",
    listens: "Listeners of the track among those of the seed artist.",
    "artist-listens": "Listeners of the artist among those of the seed artist, from logs without titles.",
  },
);

export const PriorFitEnum = describedEnum<StationFit["priorFit"]>(
  "PriorFit",
  "How a station's prior was found.",
  {
    "maximum-likelihood": "It maximises the likelihood of the station's counts.",
    bounded: "The likelihood has no finite maximum, so it has the station's mean and a set strength.",
    pooled:
      "The station has too few tracks for a maximum, so it is the median of the other stations' priors.",
  },
);

export const FamilyEnum = describedEnum("DistributionFamily", "The family of a prior or posterior.", {
  gamma: "Over spins a day. `alpha` is its shape and `beta` its rate.",
  beta: "Over the share of trials that succeed.",
});
