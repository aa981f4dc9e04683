import { Arg, Ctx, ID, Query, Resolver } from "type-graphql";
import { findBuild } from "../builds/resolvers.js";
import type { Context } from "../context.js";
import { listCost } from "../cost.js";
import { findById } from "../entities/ids.js";
import { MAX_BATCH } from "../entities/resolvers.js";
import { entityNode } from "../entities/types.js";
import { inRange } from "./connection.js";
import { Node, parseId } from "./node.js";

type Found = Node | null | Promise<Node | null>;

function findNode(context: Context, id: string): Found {
  const parsed = parseId(id);
  if (parsed?.type === "Build") return findBuild(context, parsed.key);
  const entity = findById(context.view, id);
  return entity === undefined ? null : entityNode(context.view, entity);
}

@Resolver()
class NodeResolver {
  @Query(() => Node, { nullable: true, description: "The entity or build with this id, or null." })
  node(
    @Arg("id", () => ID, { description: "Its id, present or past." }) id: string,
    @Ctx() context: Context,
  ): Found {
    return findNode(context, id);
  }

  @Query(() => [Node], {
    nullable: "itemsAndList",
    complexity: listCost<{ ids: string[] }>(({ ids }) => ids.length),
    description: "Many entities or builds, in the order asked for, with null for an unknown id.",
  })
  nodes(
    @Arg("ids", () => [ID], { description: `Up to ${MAX_BATCH} ids.` }) ids: string[],
    @Ctx() context: Context,
  ): Found[] {
    inRange("ids.length", ids.length, 0, MAX_BATCH);
    return ids.map((id) => findNode(context, id));
  }
}

export const nodeResolvers = [NodeResolver] as const;
