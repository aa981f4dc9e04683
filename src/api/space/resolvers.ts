import { ArgsType, Ctx, Float, ID, Int, Resolver, Root } from "type-graphql";
import type { View } from "../../app/serving/view.js";
import { neighbourhood } from "../../graph/neighbourhood.js";
import { closestRelative, neighboursOf } from "../../graph/space.js";
import type { Kind } from "../../core/kinds.js";
import { distance } from "../../math/ball.js";
import type { NearEntity } from "../../graph/nearest.js";
import type { Context } from "../context.js";
import { fixedCost, listCost, pageCost, SEARCH_COST } from "../cost.js";
import { Arg, Args, Field, FieldResolver, NullableField, ObjectType, Query } from "../decorators.js";
import { EntityEdge, entityAfter } from "../entities/edge.js";
import { requireById } from "../entities/ids.js";
import { EntityKind } from "../entities/kinds.js";
import { Entity, entityNode } from "../entities/types.js";
import { Link } from "../links/types.js";
import { ConnectionOf, inRange, PageArgs, pageOf, pageSize, type Page } from "../relay/connection.js";

const MAX_NEIGHBOURHOOD = 500;
/** Finding a closest parent or child reads the depth of every entity. */
const RELATIVE_COST = 10 * SEARCH_COST;

const KIND = "Only entities of this kind.";

@ArgsType()
class NearestArgs extends PageArgs {
  @NullableField(EntityKind, KIND)
  kind?: Kind | null;
}

@ObjectType("An entity near another in the ball.")
class NeighbourEdge extends EntityEdge {
  constructor(view: View, neighbour: NearEntity) {
    super(view, neighbour.entity, neighbour.distance);
  }

  @Field(Entity, "The neighbour.")
  get node(): Entity {
    return entityNode(this.view, this.entity);
  }

  @Field(Float, "The Poincaré distance between the two.")
  get distance(): number {
    return this.sortValue;
  }
}

@ObjectType("Entities by distance, the nearest first.")
class NeighbourConnection extends ConnectionOf(NeighbourEdge) {}

@ObjectType("As much of the graph as a map shows at once.")
class Neighbourhood {
  @Field([Entity], "A mix of all kinds. The entity that it is around comes first.")
  entities!: Entity[];

  @Field(
    [Link],
    "Links among them: all of the centre's, and those from the best three parents of the others.",
  )
  links!: Link[];
}

function nearestPage({ view, entity }: Entity, args: NearestArgs): Page<NeighbourEdge> {
  const position = entityAfter(view, args.after);
  const after = position && { distance: position.value, entity: position.entity };
  const found = neighboursOf(view.graph, entity, { kind: args.kind, limit: pageSize(args) + 1, after });
  return pageOf(
    found.map((neighbour) => new NeighbourEdge(view, neighbour)),
    args,
  );
}

function relative(
  { view, entity }: Entity,
  side: "parent" | "child",
  kind?: Kind | null,
): NeighbourEdge | null {
  const found = closestRelative(view.graph, entity, side, kind);
  return found ? new NeighbourEdge(view, found) : null;
}

@Resolver(() => Entity)
export class SpaceResolver {
  @FieldResolver(
    NeighbourConnection,
    "Its neighbours in exact Poincaré order, without itself and without blocked entities.",
    { complexity: pageCost(SEARCH_COST) },
  )
  nearest(@Root() root: Entity, @Args(NearestArgs) args: NearestArgs): Page<NeighbourEdge> {
    return nearestPage(root, args);
  }

  @FieldResolver(
    NeighbourEdge,
    "The nearest entity that lies shallower in the ball, linked or not. Null if none does.",
    { nullable: true, complexity: fixedCost(RELATIVE_COST) },
  )
  closestParent(
    @Root() root: Entity,
    @Arg("kind", EntityKind, KIND, { nullable: true }) kind?: Kind | null,
  ): NeighbourEdge | null {
    return relative(root, "parent", kind);
  }

  @FieldResolver(
    NeighbourEdge,
    "The nearest entity that lies deeper in the ball, linked or not. Null if none does.",
    { nullable: true, complexity: fixedCost(RELATIVE_COST) },
  )
  closestChild(
    @Root() root: Entity,
    @Arg("kind", EntityKind, KIND, { nullable: true }) kind?: Kind | null,
  ): NeighbourEdge | null {
    return relative(root, "child", kind);
  }

  @Query(Float, "The Poincaré distance between two entities.")
  distance(
    @Arg("from", ID, "One entity.") from: string,
    @Arg("to", ID, "The other.") to: string,
    @Ctx() { view }: Context,
  ): number {
    return distance(
      view.graph.vector(requireById(view, from, "from")),
      view.graph.vector(requireById(view, to, "to")),
    );
  }

  @Query(
    Neighbourhood,
    "An entity with its best links and its nearest neighbours of each kind, or else an overview of the most played.",
    { complexity: listCost<{ first: number }>(({ first }) => Math.min(first, MAX_NEIGHBOURHOOD), 2000) },
  )
  neighbourhood(
    @Arg("around", ID, "The entity at the centre.", { nullable: true })
    around: string | null | undefined,
    @Arg("first", Int, `How many entities at most, up to ${MAX_NEIGHBOURHOOD}.`, { defaultValue: 300 })
    first: number,
    @Ctx() { view }: Context,
  ): Neighbourhood {
    const centre = around == null ? undefined : requireById(view, around, "around");
    const size = inRange("first", first, 1, MAX_NEIGHBOURHOOD);
    const { entities, links } = neighbourhood(view.graph, centre, size);
    return {
      entities: entities.map((entity) => entityNode(view, entity)),
      links: links.map((link) => new Link(view, link)),
    };
  }
}
