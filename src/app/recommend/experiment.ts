import { HorotoneError } from "../../core/errors.js";
import { MODELS, type ModelName } from "../../ranking/recommender.js";
import { assignVariant, parseVariants, type Variant } from "../../experiment/assign.js";
import type { View } from "../serving/view.js";

export interface ModelVariant extends Variant {
  name: ModelName;
}

/** The variants of a server's experiments, each of which must name a model. */
export function modelVariants(text: string): ModelVariant[] {
  return parseVariants(text).map(({ name, share }) => {
    const model = MODELS.find((known) => known === name);
    if (model) return { name: model, share };
    const message = `The variant ${JSON.stringify(name)} is not one of the models: ${MODELS.join(", ")}.`;
    throw new HorotoneError("BAD_CONFIGURATION", message);
  });
}

/** A listener's side of an experiment. Undefined, for all listeners alike, if the build lacks one side's model. */
export function assignModel(
  { build }: View,
  experiment: string,
  listener: string,
  variantsText: string,
): ModelName | undefined {
  const variants = modelVariants(variantsText);
  if (!variants.every(({ name }) => build.recommenders[name])) return undefined;
  return assignVariant(experiment, listener, variants).name as ModelName;
}
