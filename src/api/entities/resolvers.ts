import type { ComplexityEstimator } from "graphql-query-complexity";
import { ArgsType, Ctx, ID, Int, Resolver } from "type-graphql";
import type { View } from "../../app/serving/view.js";
import { checkedName, findByIsrc, findByName, search } from "../../graph/lookup.js";
import { mostPlayed } from "../../graph/most-played.js";
import { HorotoneError } from "../../core/errors.js";
import { KINDS, type Kind } from "../../core/kinds.js";
import type { Context } from "../context.js";
import { pageCost, SEARCH_COST } from "../cost.js";
import { Arg, Args, Field, NullableField, ObjectType, Query } from "../decorators.js";
import {
  ConnectionOf,
  inRange,
  MAX_PAGE_SIZE,
  PageArgs,
  pageOf,
  pageSize,
  type Page,
} from "../relay/connection.js";
import { EntityEdge, entityAfter } from "./edge.js";
import { findById } from "./ids.js";
import { EntityKind } from "./kinds.js";
import { Artist, Entity, entityNode, Format, Genre, nodeOrNull, Station, Track } from "./types.js";

/** The most names, keys or ids in one lookup. */
export const MAX_BATCH = 1000;
/** A name is normalised and searched for, where a key is only looked up. */
const NAME_COST = 5;

@ArgsType()
class LookupArgs {
  @NullableField(String, "Its key, present or past.")
  key?: string | null;

  @NullableField(
    String,
    "Its name or an alias, in any case, with or without accents. The most played of that name wins.",
  )
  name?: string | null;
}

@ArgsType()
class TrackLookupArgs extends LookupArgs {
  @NullableField(String, "Its ISRC, with or without hyphens.")
  isrc?: string | null;
}

@ArgsType()
class BatchArgs {
  @NullableField([String], `Up to ${MAX_BATCH} keys.`)
  keys?: string[] | null;

  @NullableField([String], `Up to ${MAX_BATCH} names.`)
  names?: string[] | null;
}

@ObjectType("An entity in a list ordered by plays.")
class PopularEdge extends EntityEdge {
  @Field(Entity, "The entity.")
  get node(): Entity {
    return entityNode(this.view, this.entity);
  }
}

@ObjectType("Entities, the most played first.")
class PopularConnection extends ConnectionOf(PopularEdge) {}

function requireOne(args: Record<string, unknown>): void {
  if (Object.values(args).filter((value) => value != null).length === 1) return;
  const names = Object.keys(args).map((name) => `\`${name}\``);
  throw new HorotoneError("BAD_USER_INPUT", `Give exactly one of ${names.join(", ")}.`);
}

function lookUp(view: View, kind: Kind, { key, name, isrc }: TrackLookupArgs): Entity | null {
  requireOne(kind === "Track" ? { key, name, isrc } : { key, name });
  if (key != null) return nodeOrNull(view, view.graph.find({ kind, key }));
  return nodeOrNull(
    view,
    name == null
      ? findByIsrc(view.graph, checkedName(isrc!))
      : findByName(view.graph, kind, checkedName(name)),
  );
}

type Found = Entity | null | Promise<Entity | null>;

function lookUpAll({ view, pacer }: Context, kind: Kind, { keys, names }: BatchArgs): Found[] {
  requireOne({ keys, names });
  inRange(keys ? "keys.length" : "names.length", (keys ?? names!).length, 0, MAX_BATCH);
  if (keys) return keys.map((key) => nodeOrNull(view, view.graph.find({ kind, key })));
  return names!
    .map(checkedName)
    .map((name) => pacer.run(() => nodeOrNull(view, findByName(view.graph, kind, name))));
}

const batchCost: ComplexityEstimator = ({ args, childComplexity }) => {
  const { keys, names } = args as BatchArgs;
  return 1 + (keys ?? names ?? []).length * (Math.max(1, childComplexity) + (keys ? 0 : NAME_COST));
};

@Resolver()
export class LookupResolver {
  @Query(Entity, "The entity of any kind with this id, or null.")
  entity(@Arg("id", ID, "Its id, present or past.") id: string, @Ctx() { view }: Context): Entity | null {
    return nodeOrNull(view, findById(view, id));
  }

  @Query(Format, "The format with this key or name, or null.")
  format(@Args(LookupArgs) args: LookupArgs, @Ctx() { view }: Context): Entity | null {
    return lookUp(view, "Format", args);
  }

  @Query(Station, "The station with this key or name, or null.")
  station(@Args(LookupArgs) args: LookupArgs, @Ctx() { view }: Context): Entity | null {
    return lookUp(view, "Station", args);
  }

  @Query(Genre, "The genre with this key or name, or null.")
  genre(@Args(LookupArgs) args: LookupArgs, @Ctx() { view }: Context): Entity | null {
    return lookUp(view, "Genre", args);
  }

  @Query(Artist, "The artist with this key or name, or null.")
  artist(@Args(LookupArgs) args: LookupArgs, @Ctx() { view }: Context): Entity | null {
    return lookUp(view, "Artist", args);
  }

  @Query(Track, "The track with this key, title or ISRC, or null.")
  track(@Args(TrackLookupArgs) args: TrackLookupArgs, @Ctx() { view }: Context): Entity | null {
    return lookUp(view, "Track", args);
  }

  @Query([Artist], "Many artists, in the order asked for, with null for an unknown one.", {
    nullable: "itemsAndList",
    complexity: batchCost,
  })
  artists(@Args(BatchArgs) args: BatchArgs, @Ctx() context: Context): Found[] {
    return lookUpAll(context, "Artist", args);
  }

  @Query([Track], "Many tracks, in the order asked for, with null for an unknown one.", {
    nullable: "itemsAndList",
    complexity: batchCost,
  })
  tracks(@Args(BatchArgs) args: BatchArgs, @Ctx() context: Context): Found[] {
    return lookUpAll(context, "Track", args);
  }

  @Query(
    [Entity],
    "Search as you type, forgiving of case, accents, word order and a typo. Exact names come first, then the most played. Blocked entities are found too.",
    { complexity: pageCost(10 * SEARCH_COST) },
  )
  search(
    @Arg("text", String, "The beginnings of words of a name, or of a title and its artist.")
    text: string,
    @Arg("kinds", [EntityKind], "Only these kinds.", { nullable: true })
    kinds: Kind[] | null | undefined,
    @Arg("first", Int, `How many, up to ${MAX_PAGE_SIZE}.`, { defaultValue: 20 })
    first: number,
    @Ctx() { view }: Context,
  ): Entity[] {
    const query = { kinds: kinds ?? KINDS, limit: pageSize({ first }) };
    const found = search(view.graph, text, query);
    return found.map(({ entity }) => entityNode(view, entity));
  }

  @Query(PopularConnection, "All entities of one kind that are not blocked, the most played first.", {
    complexity: pageCost(10 * SEARCH_COST),
  })
  entities(
    @Arg("kind", EntityKind, "The kind to list.") kind: Kind,
    @Args(PageArgs) args: PageArgs,
    @Ctx() { view }: Context,
  ): Page<PopularEdge> {
    const query = { limit: pageSize(args) + 1, after: entityAfter(view, args.after) };
    const found = mostPlayed(view.graph, kind, query);
    return pageOf(
      found.map(({ entity, score }) => new PopularEdge(view, entity, score)),
      args,
    );
  }
}
