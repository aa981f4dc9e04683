import {
  Arg,
  Args,
  ArgsType,
  Ctx,
  Field,
  FieldResolver,
  ID,
  Int,
  ObjectType,
  Query,
  Resolver,
  Root,
} from "type-graphql";
import type { View } from "../../app/serving/view.js";
import { groupOf } from "../../graph/groups.js";
import { checkedName, findByIsrc, findByName, search } from "../../graph/lookup.js";
import { mostPlayed } from "../../graph/most-played.js";
import { HorotoneError } from "../../core/errors.js";
import { KINDS, type Kind } from "../../core/kinds.js";
import type { Context } from "../context.js";
import { listCost, pageCost, SEARCH_COST } from "../cost.js";
import { Getter } from "../getter.js";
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
import { Artist, Entity, entityNode, Format, Genre, Station, Track } from "./types.js";

/** The most names, keys or ids in one lookup. */
export const MAX_BATCH = 1000;

@ArgsType()
class LookupArgs {
  @Field(() => String, { nullable: true, description: "Its key, present or past." })
  key?: string | null;

  @Field(() => String, {
    nullable: true,
    description:
      "Its name or an alias, in any case, with or without accents. The most played of that name wins.",
  })
  name?: string | null;
}

@ArgsType()
class TrackLookupArgs extends LookupArgs {
  @Field(() => String, { nullable: true, description: "Its ISRC, with or without hyphens." })
  isrc?: string | null;
}

@ArgsType()
class BatchArgs {
  @Field(() => [String], { nullable: true, description: `Up to ${MAX_BATCH} keys.` })
  keys?: string[] | null;

  @Field(() => [String], { nullable: true, description: `Up to ${MAX_BATCH} names.` })
  names?: string[] | null;
}

@ObjectType({ simpleResolvers: true, description: "An entity in a list ordered by plays." })
class PopularEdge extends EntityEdge {
  @Getter(() => Entity, { description: "The entity." })
  get node(): Entity {
    return entityNode(this.view, this.entity);
  }
}

@ObjectType({ description: "Entities, the most played first." })
class PopularConnection extends ConnectionOf(PopularEdge) {}

function nodeOrNull(view: View, entity: number | undefined): Entity | null {
  return entity === undefined ? null : entityNode(view, entity);
}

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
    name == null ? findByIsrc(view.graph, isrc!) : findByName(view.graph, kind, checkedName(name)),
  );
}

function lookUpAll(view: View, kind: Kind, { keys, names }: BatchArgs): (Entity | null)[] {
  requireOne({ keys, names });
  const wanted = keys?.map((key) => ({ key })) ?? names!.map((name) => ({ name }));
  inRange(keys ? "keys.length" : "names.length", wanted.length, 0, MAX_BATCH);
  return wanted.map((args) => lookUp(view, kind, args));
}

const batchCost = listCost<BatchArgs>(({ keys, names }) => (keys ?? names ?? []).length);

@Resolver()
class LookupResolver {
  @Query(() => Entity, { nullable: true, description: "The entity of any kind with this id, or null." })
  entity(
    @Arg("id", () => ID, { description: "Its id, present or past." }) id: string,
    @Ctx() { view }: Context,
  ): Entity | null {
    return nodeOrNull(view, findById(view, id));
  }

  @Query(() => Format, { nullable: true, description: "The format with this key or name, or null." })
  format(@Args(() => LookupArgs) args: LookupArgs, @Ctx() { view }: Context): Entity | null {
    return lookUp(view, "Format", args);
  }

  @Query(() => Station, { nullable: true, description: "The station with this key or name, or null." })
  station(@Args(() => LookupArgs) args: LookupArgs, @Ctx() { view }: Context): Entity | null {
    return lookUp(view, "Station", args);
  }

  @Query(() => Genre, { nullable: true, description: "The genre with this key or name, or null." })
  genre(@Args(() => LookupArgs) args: LookupArgs, @Ctx() { view }: Context): Entity | null {
    return lookUp(view, "Genre", args);
  }

  @Query(() => Artist, { nullable: true, description: "The artist with this key or name, or null." })
  artist(@Args(() => LookupArgs) args: LookupArgs, @Ctx() { view }: Context): Entity | null {
    return lookUp(view, "Artist", args);
  }

  @Query(() => Track, { nullable: true, description: "The track with this key, title or ISRC, or null." })
  track(@Args(() => TrackLookupArgs) args: TrackLookupArgs, @Ctx() { view }: Context): Entity | null {
    return lookUp(view, "Track", args);
  }

  @Query(() => [Artist], {
    nullable: "itemsAndList",
    complexity: batchCost,
    description: "Many artists, in the order asked for, with null for an unknown one.",
  })
  artists(@Args(() => BatchArgs) args: BatchArgs, @Ctx() { view }: Context): (Entity | null)[] {
    return lookUpAll(view, "Artist", args);
  }

  @Query(() => [Track], {
    nullable: "itemsAndList",
    complexity: batchCost,
    description: "Many tracks, in the order asked for, with null for an unknown one.",
  })
  tracks(@Args(() => BatchArgs) args: BatchArgs, @Ctx() { view }: Context): (Entity | null)[] {
    return lookUpAll(view, "Track", args);
  }

  @Query(() => [Entity], {
    nullable: true,
    complexity: pageCost(10 * SEARCH_COST),
    description:
      "Search as you type, forgiving of case, accents, word order and a typo. Exact names come first, then the most played. Blocked entities are found too.",
  })
  async search(
    @Arg("text", () => String, {
      description: "The beginnings of words of a name, or of a title and its artist.",
    })
    text: string,
    @Arg("kinds", () => [EntityKind], { nullable: true, description: "Only these kinds." })
    kinds: Kind[] | null | undefined,
    @Arg("first", () => Int, { defaultValue: 20, description: `How many, up to ${MAX_PAGE_SIZE}.` })
    first: number,
    @Ctx() { view, pacer }: Context,
  ): Promise<Entity[]> {
    const query = { kinds: kinds ?? KINDS, limit: pageSize({ first }) };
    const found = await pacer.run(() => search(view.graph, text, query));
    return found.map(({ entity }) => entityNode(view, entity));
  }

  @Query(() => PopularConnection, {
    nullable: true,
    complexity: pageCost(10 * SEARCH_COST),
    description: "All entities of one kind that are not blocked, the most played first.",
  })
  async entities(
    @Arg("kind", () => EntityKind, { description: "The kind to list." }) kind: Kind,
    @Args(() => PageArgs) args: PageArgs,
    @Ctx() { view, pacer }: Context,
  ): Promise<Page<PopularEdge>> {
    const query = { limit: pageSize(args) + 1, after: entityAfter(view, args.after) };
    const found = await pacer.run(() => mostPlayed(view.graph, kind, query));
    return pageOf(
      found.map(({ entity, score }) => new PopularEdge(view, entity, score)),
      args,
    );
  }
}

@Resolver(() => Station)
class StationResolver {
  @FieldResolver(() => Format, { nullable: true, description: "Its format, if the inputs give one." })
  format(@Root() { view, entity }: Station): Entity | null {
    return nodeOrNull(view, groupOf(view.graph, entity));
  }
}

@Resolver(() => Artist)
class ArtistResolver {
  @FieldResolver(() => Genre, {
    nullable: true,
    description: "Its primary genre, if the catalogue gives one.",
  })
  genre(@Root() { view, entity }: Artist): Entity | null {
    return nodeOrNull(view, groupOf(view.graph, entity));
  }
}

@Resolver(() => Track)
class TrackResolver {
  @FieldResolver(() => Genre, {
    nullable: true,
    description: "Its own primary genre, or else its lead artist's, if there is one.",
  })
  genre(@Root() { view, entity }: Track): Entity | null {
    return nodeOrNull(view, groupOf(view.graph, entity));
  }
}

export const entityResolvers = [LookupResolver, StationResolver, ArtistResolver, TrackResolver] as const;
