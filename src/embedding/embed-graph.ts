import type { Embedding } from "../core/embedding.js";
import { noProgress, type Progress } from "../core/progress.js";
import type { TrainingSettings } from "../core/settings/training.js";
import { embedLinks } from "./embed-links.js";
import type { Evidence } from "./evidence.js";
import { embedBaskets, MIXTURE_SHARPNESS } from "./mixture/embed-baskets.js";
import { centreFormats, placeRest } from "./place-rest.js";
import { linkSharpness } from "./trainer-options.js";
import type { WarmStart } from "./warm-start.js";

export function usesMixture({ loss = "mixture" }: TrainingSettings): boolean {
  return loss === "mixture";
}

/** The factor on distances that a build with these settings trains with. */
export function sharpnessOf(settings: TrainingSettings): number {
  return settings.sharpness ?? (usesMixture(settings) ? MIXTURE_SHARPNESS : linkSharpness(settings.rank));
}

/** Gives every entity of a build a point: most by training, and the rest from their evidence. */
export async function embedGraph(
  { warmStart, ...evidence }: Evidence & { warmStart?: WarmStart },
  settings: TrainingSettings,
  progress: Progress = noProgress,
): Promise<Embedding> {
  const warm = warmStart?.embedding.rank === settings.rank ? warmStart : undefined;
  const placement = await (usesMixture(settings) ? embedBaskets : embedLinks)(
    evidence,
    warm,
    settings,
    progress,
  );
  centreFormats(placement.embedding, evidence);
  placeRest(placement, evidence);
  return placement.embedding;
}
