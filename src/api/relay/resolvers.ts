import { Ctx, ID, Resolver } from "type-graphql";
import { findBuild } from "../builds/resolvers.js";
import type { Context } from "../context.js";
import { listCost } from "../cost.js";
import { Arg, Query } from "../decorators.js";
import { findById } from "../entities/ids.js";
import { MAX_BATCH } from "../entities/resolvers.js";
import { nodeOrNull } from "../entities/types.js";
import { inRange } from "./connection.js";
import { Node, parseId } from "./node.js";

type Found = Node | null | Promise<Node | null>;

function findNode(context: Context, id: string): Found {
  const parsed = parseId(id);
  if (parsed?.type === "Build") return findBuild(context, parsed.key);
  return nodeOrNull(context.view, findById(context.view, id));
}

@Resolver()
export class NodeResolver {
  @Query(Node, "The entity or build with this id, or null.")
  node(@Arg("id", ID, "Its id, present or past.") id: string, @Ctx() context: Context): Found {
    return findNode(context, id);
  }

  @Query([Node], "Many entities or builds, in the order asked for, with null for an unknown id.", {
    nullable: "itemsAndList",
    complexity: listCost<{ ids: string[] }>(({ ids }) => ids.length),
  })
  nodes(@Arg("ids", [ID], `Up to ${MAX_BATCH} ids.`) ids: string[], @Ctx() context: Context): Found[] {
    inRange("ids.length", ids.length, 0, MAX_BATCH);
    return ids.map((id) => findNode(context, id));
  }
}
