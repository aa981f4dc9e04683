import { Ctx, Resolver, Root } from "type-graphql";
import { recommendCached, type ListRequest } from "../../app/recommend/list.js";
import type { View } from "../../app/serving/view.js";
import type { Seed } from "../../ranking/recommender.js";
import type { Context } from "../context.js";
import { pageCost, SEARCH_COST } from "../cost.js";
import { Args, FieldResolver, Query } from "../decorators.js";
import { entityAfter } from "../entities/edge.js";
import { Entity, Track } from "../entities/types.js";
import { PageInfo, pageSize } from "../relay/connection.js";
import { ListArgs, SeededListArgs } from "./inputs.js";
import { listRequest, seedsOf } from "./requests.js";
import {
  ArtistRecommendationConnection,
  ArtistRecommendationEdge,
  ListedPage,
  TrackRecommendationConnection,
  TrackRecommendationEdge,
} from "./types.js";

/** A list from many seeds costs more than one from a single entity. */
export const SEEDED_COST = 20 * SEARCH_COST;

const TYPES = {
  Track: { Connection: TrackRecommendationConnection, Edge: TrackRecommendationEdge },
  Artist: { Connection: ArtistRecommendationConnection, Edge: ArtistRecommendationEdge },
};
type Connection = TrackRecommendationConnection | ArtistRecommendationConnection;

function connection(
  view: View,
  kind: ListRequest["kind"],
  seeds: Seed[],
  args: ListArgs,
  unknown: string[] = [],
): Connection {
  const request = listRequest(view, kind, seeds, args);
  const found = recommendCached(view, request, pageSize(args), entityAfter(view, args.after));
  const page = new ListedPage(found.explained);
  const { Connection, Edge } = TYPES[kind];
  const edges = found.items.map((_, at) => new Edge(page, at));
  return Object.assign(new Connection(found, unknown), {
    edges,
    pageInfo: new PageInfo(edges, found.hasMore, args.after != null),
  });
}

function fromEntity({ view, entity }: Entity, kind: ListRequest["kind"], args: ListArgs): Connection {
  return connection(view, kind, [{ entity, weight: 1 }], args);
}

function fromSeeds(view: View, kind: ListRequest["kind"], args: SeededListArgs): Connection {
  const unknown: string[] = [];
  return connection(view, kind, seedsOf(view, args.seeds, unknown), args, unknown);
}

@Resolver(() => Entity)
export class EntityListResolver {
  @FieldResolver(TrackRecommendationConnection, "Tracks for someone who likes this, best first.", {
    complexity: pageCost(SEARCH_COST),
  })
  recommendedTracks(@Root() root: Entity, @Args(ListArgs) args: ListArgs): Connection {
    return fromEntity(root, "Track", args);
  }

  @FieldResolver(ArtistRecommendationConnection, "Artists for someone who likes this, best first.", {
    complexity: pageCost(SEARCH_COST),
  })
  relatedArtists(@Root() root: Entity, @Args(ListArgs) args: ListArgs): Connection {
    return fromEntity(root, "Artist", args);
  }
}

@Resolver(() => Track)
export class SimilarTracksResolver {
  @FieldResolver(
    TrackRecommendationConnection,
    "Tracks like this one, best first. The same list as its `recommendedTracks`.",
    { complexity: pageCost(SEARCH_COST) },
  )
  similarTracks(@Root() root: Track, @Args(ListArgs) args: ListArgs): Connection {
    return fromEntity(root, "Track", args);
  }
}

@Resolver()
export class SeededListResolver {
  @Query(TrackRecommendationConnection, "Tracks for any mix of weighted seeds, best first.", {
    complexity: pageCost(SEEDED_COST),
  })
  recommendedTracks(@Args(SeededListArgs) args: SeededListArgs, @Ctx() { view }: Context): Connection {
    return fromSeeds(view, "Track", args);
  }

  @Query(ArtistRecommendationConnection, "Artists for any mix of weighted seeds, best first.", {
    complexity: pageCost(SEEDED_COST),
  })
  relatedArtists(@Args(SeededListArgs) args: SeededListArgs, @Ctx() { view }: Context): Connection {
    return fromSeeds(view, "Artist", args);
  }
}
