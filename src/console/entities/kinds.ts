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

/** The six kinds of link, by the kind of the parent. */
export const CHILD_KINDS: Record<EntityKind, EntityKind[]> = {
  FORMAT: ["STATION"],
  GENRE: ["ARTIST"],
  STATION: ["TRACK", "ARTIST"],
  ARTIST: ["TRACK", "ARTIST"],
  TRACK: [],
};

export const PARENT_KINDS = KINDS.filter((kind) => CHILD_KINDS[kind].length > 0);

export const RECOMMENDED_KINDS: EntityKind[] = ["TRACK", "ARTIST"];

export const LINK_KIND_NAMES: Record<LinkKind, string> = {
  INCLUDES_STATION: "Format → station",
  INCLUDES_ARTIST: "Genre → artist",
  SPINS_TRACK: "Station → track",
  SPINS_ARTIST: "Station → artist",
  FEATURES_TRACK: "Artist → track",
  FEATURES_ARTIST: "Artist → artist",
};
