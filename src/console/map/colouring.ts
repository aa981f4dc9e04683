import { KIND_COLOURS, KIND_NAMES, KINDS } from "../entities/kinds.js";
import type { NeighbourhoodQuery } from "../generated/graphql.js";

export type MapEntity = NonNullable<NeighbourhoodQuery["neighbourhood"]>["entities"][number];

export interface Colouring {
  colourOf: (entity: MapEntity) => string;
  legend: { label: string; colour: string }[];
}

const HUES = 8;
const NO_HUE = "--hue-none";

export function byKind(entities: readonly MapEntity[]): Colouring {
  const present = KINDS.filter((kind) => entities.some((entity) => entity.kind === kind));
  return {
    colourOf: ({ kind }) => KIND_COLOURS[kind],
    legend: present.map((kind) => ({ label: KIND_NAMES[kind], colour: KIND_COLOURS[kind] })),
  };
}

function genreOf(entity: MapEntity): string | undefined {
  return "genre" in entity ? entity.genre?.name : entity.kind === "GENRE" ? entity.name : undefined;
}

/** A hue for each of the commonest genres in view. More would not be told apart. */
export function byGenre(entities: readonly MapEntity[]): Colouring {
  const genres = entities.flatMap((entity) => genreOf(entity) ?? []);
  const sizeOf = (genre: string): number => genres.filter((other) => other === genre).length;
  const legend = [...new Set(genres)]
    .sort((a, b) => sizeOf(b) - sizeOf(a))
    .slice(0, HUES)
    .map((label, at) => ({ label, colour: `--hue-${at + 1}` }));
  return {
    colourOf: (entity) => legend.find(({ label }) => label === genreOf(entity))?.colour ?? NO_HUE,
    legend: [...legend, { label: "Another, or none", colour: NO_HUE }],
  };
}
