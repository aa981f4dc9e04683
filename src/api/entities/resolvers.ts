import { Arg, Ctx, ID, Query, Resolver } from "type-graphql";
import type { Context } from "../context.js";
import { findById } from "./ids.js";
import { Entity, entityNode } from "./types.js";

@Resolver()
class LookupResolver {
  @Query(() => Entity, { nullable: true, description: "The entity with this id, or null." })
  entity(
    @Arg("id", () => ID, { description: "Its id." }) id: string,
    @Ctx() { view }: Context,
  ): Entity | null {
    const entity = findById(view, id);
    return entity === undefined ? null : entityNode(view, entity);
  }
}

export const entityResolvers = [LookupResolver] as const;
