import { EntityListResolver, SeededListResolver, SimilarTracksResolver } from "./list-resolver.js";
import { PlaylistResolver } from "./playlist-resolver.js";
import { WhyResolver } from "./why-resolver.js";

export const recommendResolvers = [
  EntityListResolver,
  SimilarTracksResolver,
  SeededListResolver,
  PlaylistResolver,
  WhyResolver,
] as const;
