import { listed } from "../entities/entity-fields.js";
import type { Model, PlaylistInput } from "../generated/graphql.js";
import type { Values } from "../ui/values.js";

export const MODEL_NAMES: Record<Model, string> = {
  DEFAULT: "Default",
  CMF: "CMF, the control",
  VECTORS: "Vectors alone",
  EVIDENCE: "Evidence alone",
  POPULARITY: "Popularity",
};

/** The workbench's two lists share their seeds and rules. Each has its own model and build. */
export const SIDES = {
  A: { model: "modelA", build: "buildA", defaultModel: "DEFAULT" },
  B: { model: "modelB", build: "buildB", defaultModel: "VECTORS" },
} as const;

export type Side = keyof typeof SIDES;

export function playlistInput(values: Values, side: Side): PlaylistInput {
  const { model, build, defaultModel } = SIDES[side];
  const ids = (name: string): string[] | undefined => (values.optional(name) ? values.list(name) : undefined);
  return {
    seeds: listed(values, "seeds").map(({ id, amount }) => ({ id, weight: Number(amount) })),
    model:
      (Object.keys(MODEL_NAMES) as Model[]).find((known) => known === values.text(model)) ?? defaultModel,
    build: values.optional(build),
    size: values.number("size"),
    adventure: values.number("adventure"),
    maxPerArtist: values.number("maxPerArtist"),
    artistSpacing: values.number("artistSpacing"),
    market: values.optional("market"),
    availableOn: values.optional("availableOn"),
    allow: ids("allow"),
    deny: ids("deny"),
    allowExplicit: !values.optional("clean"),
    oneVersionPerSong: !values.optional("allVersions"),
    excludeSeedArtists: Boolean(values.optional("excludeSeedArtists")),
  };
}
