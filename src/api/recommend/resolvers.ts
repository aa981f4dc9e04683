import { EntityListResolver, SeededListResolver, SimilarTracksResolver } from "./list-resolver.js";
import { PlaylistResolver } from "./playlist-resolver.js";

export const recommendResolvers = [
  EntityListResolver,
  SimilarTracksResolver,
  SeededListResolver,
  PlaylistResolver,
] as const;
