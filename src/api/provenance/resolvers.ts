import { Arg, Ctx, ID, Query, Resolver } from "type-graphql";
import { explainPair } from "../../app/explain/link.js";
import type { Context } from "../context.js";
import { fixedCost, STORE_COST } from "../cost.js";
import { requireRef } from "../entities/ids.js";
import { explanationNode, LinkExplanation } from "./types.js";

@Resolver()
class ProvenanceResolver {
  @Query(() => LinkExplanation, {
    nullable: true,
    complexity: fixedCost(STORE_COST),
    description:
      "Why any two entities are linked or, if they are not, the first stage that dropped the link.",
  })
  async explainLink(
    @Arg("parent", () => ID, { description: "Where the link would start." }) parent: string,
    @Arg("child", () => ID, { description: "Where it would lead." }) child: string,
    @Ctx() { view }: Context,
  ): Promise<LinkExplanation> {
    return explanationNode(
      view,
      await explainPair(view, requireRef(parent, "parent"), requireRef(child, "child")),
    );
  }
}

export const provenanceResolvers = [ProvenanceResolver] as const;
