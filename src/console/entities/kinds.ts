import type { EntityKind, LinkKind } from "../generated/graphql.js";

export const KIND_NAMES: Record<EntityKind, string> = {
  ARTIST: "Artist",
  STATION: "Station",
  GENRE: "Genre",
  TRACK: "Track",
  FORMAT: "Format",
};

export const KINDS = Object.keys(KIND_NAMES) as EntityKind[];

export const KIND_COLOURS: Record<EntityKind, string> = {
  ARTIST: "--hue-1",
  TRACK: "--hue-2",
  STATION: "--hue-3",
  FORMAT: "--hue-4",
  GENRE: "--hue-5",
};

/** The schema names the kinds of link but not their ends, so a test compares these with the server's. */
export const LINK_KINDS: Record<LinkKind, { parent: EntityKind; child: EntityKind; counted: boolean }> = {
  INCLUDES_STATION: { parent: "FORMAT", child: "STATION", counted: false },
  INCLUDES_ARTIST: { parent: "GENRE", child: "ARTIST", counted: false },
  SPINS_TRACK: { parent: "STATION", child: "TRACK", counted: true },
  SPINS_ARTIST: { parent: "STATION", child: "ARTIST", counted: true },
  FEATURES_TRACK: { parent: "ARTIST", child: "TRACK", counted: true },
  FEATURES_ARTIST: { parent: "ARTIST", child: "ARTIST", counted: true },
};

export function childKindsOf(kind: EntityKind): EntityKind[] {
  return Object.values(LINK_KINDS).flatMap(({ parent, child }) => (parent === kind ? child : []));
}

export const PARENT_KINDS = KINDS.filter((kind) => childKindsOf(kind).length > 0);
export const CHILD_KINDS = [...new Set(KINDS.flatMap(childKindsOf))];

export const RECOMMENDED_KINDS: EntityKind[] = ["TRACK", "ARTIST"];

/** Such as "Station → track". */
export function linkKindName(kind: LinkKind): string {
  const { parent, child } = LINK_KINDS[kind];
  return `${KIND_NAMES[parent]} → ${KIND_NAMES[child].toLowerCase()}`;
}
