import { ArgsType, Ctx, ID, Int, Resolver, Root } from "type-graphql";
import type { View } from "../../app/serving/view.js";
import { linksFrom, type Direction } from "../../graph/links.js";
import { MAX_HOPS, pathsBetween, reachable } from "../../graph/walks.js";
import type { Kind } from "../../core/kinds.js";
import type { Context } from "../context.js";
import { pageCost } from "../cost.js";
import { Args, Field, FieldResolver, NullableField, Query } from "../decorators.js";
import { entityAfter } from "../entities/edge.js";
import { requireById } from "../entities/ids.js";
import { EntityKind } from "../entities/kinds.js";
import { Entity } from "../entities/types.js";
import { inRange, MAX_PAGE_SIZE, PageArgs, pageOf, pageSize, type Page } from "../relay/connection.js";
import { Link, LinkConnection, LinkEdge, Path, ReachedConnection, ReachedEdge } from "./types.js";

const LIST_COST = 10;
const WALK_COST = 2000;

const INCLUDE_BLOCKED = "Also follow links that editors have blocked, or whose far end they have.";
const MOST_HOPS = `The most links to follow, up to ${MAX_HOPS}.`;
const DEFAULT_HOPS = 3;

@ArgsType()
class LinkArgs extends PageArgs {
  @NullableField(EntityKind, "Only entities of this kind.")
  kind?: Kind | null;

  @Field(Boolean, INCLUDE_BLOCKED, { defaultValue: false })
  includeBlocked!: boolean;
}

@ArgsType()
class ReachArgs extends LinkArgs {
  @Field(Int, MOST_HOPS, { defaultValue: DEFAULT_HOPS })
  maxHops!: number;
}

@ArgsType()
class PathArgs {
  @Field(ID, "The entity at the top.")
  from!: string;

  @Field(ID, "The entity at the bottom.")
  to!: string;

  @Field(Int, MOST_HOPS, { defaultValue: DEFAULT_HOPS })
  maxHops!: number;

  @Field(Int, `How many, up to ${MAX_PAGE_SIZE}.`, { defaultValue: 5 })
  first!: number;

  @Field(Boolean, INCLUDE_BLOCKED, { defaultValue: false })
  includeBlocked!: boolean;
}

function linkPage({ view, entity }: Entity, direction: Direction, args: LinkArgs): LinkConnection {
  const { kind, includeBlocked } = args;
  const after = entityAfter(view, args.after);
  const links = linksFrom(view.graph, entity, direction, {
    kind,
    includeBlocked,
    after,
    limit: pageSize(args) + 1,
  });
  const edges = links.map(
    (link) => new LinkEdge(view, direction === "children" ? link.child : link.parent, link),
  );
  const count = (): number => linksFrom(view.graph, entity, direction, { kind, includeBlocked }).length;
  return Object.assign(new LinkConnection(count), pageOf(edges, args));
}

function reachedPage({ view, entity }: Entity, direction: Direction, args: ReachArgs): Page<ReachedEdge> {
  const found = reachable(view.graph, entity, direction, {
    kind: args.kind,
    includeBlocked: args.includeBlocked,
    maxHops: inRange("maxHops", args.maxHops, 1, MAX_HOPS),
    limit: pageSize(args) + 1,
    after: entityAfter(view, args.after),
  });
  return pageOf(
    found.map((reached) => new ReachedEdge(view, reached)),
    args,
  );
}

function pathList(view: View, args: PathArgs): Path[] {
  const [from, to] = [requireById(view, args.from, "from"), requireById(view, args.to, "to")];
  const found = pathsBetween(view.graph, from, to, {
    maxHops: inRange("maxHops", args.maxHops, 1, MAX_HOPS),
    limit: pageSize(args),
    includeBlocked: args.includeBlocked,
  });
  return found.map((links) => ({ links: links.map((link) => new Link(view, link)) }));
}

@Resolver(() => Entity)
export class LinkResolver {
  @FieldResolver(LinkConnection, "The stored links from it, best first.", { complexity: pageCost(LIST_COST) })
  children(@Root() root: Entity, @Args(LinkArgs) args: LinkArgs): LinkConnection {
    return linkPage(root, "children", args);
  }

  @FieldResolver(LinkConnection, "The stored links to it, best first.", { complexity: pageCost(LIST_COST) })
  parents(@Root() root: Entity, @Args(LinkArgs) args: LinkArgs): LinkConnection {
    return linkPage(root, "parents", args);
  }

  @FieldResolver(ReachedConnection, "All that its links lead to, directly or not.", {
    complexity: pageCost(WALK_COST),
  })
  descendants(@Root() root: Entity, @Args(ReachArgs) args: ReachArgs): Page<ReachedEdge> {
    return reachedPage(root, "children", args);
  }

  @FieldResolver(ReachedConnection, "All whose links lead to it, directly or not.", {
    complexity: pageCost(WALK_COST),
  })
  ancestors(@Root() root: Entity, @Args(ReachArgs) args: ReachArgs): Page<ReachedEdge> {
    return reachedPage(root, "parents", args);
  }

  @Query([Path], "The ways from one entity down to another, the shortest first.", {
    complexity: pageCost(WALK_COST),
  })
  paths(@Args(PathArgs) args: PathArgs, @Ctx() { view }: Context): Path[] {
    return pathList(view, args);
  }
}
