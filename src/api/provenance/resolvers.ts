import DataLoader from "dataloader";
import { Arg, Ctx, ID, Query, Resolver } from "type-graphql";
import { explainPair, type EvidenceReader } from "../../app/explain/link.js";
import type { View } from "../../app/serving/serving.js";
import type { StationEvidence } from "../../core/build.js";
import { cached } from "../../core/cached.js";
import type { EntityRef } from "../../core/kinds.js";
import type { Rows } from "../../core/rows.js";
import type { Context } from "../context.js";
import { fixedCost, STORE_COST } from "../cost.js";
import { requireRef } from "../entities/ids.js";
import { explanationNode, LinkExplanation } from "./types.js";

function readersByBuild(): Map<string, EvidenceReader> {
  return new Map();
}

function batchingReader({ store }: Context, buildId: string): EvidenceReader {
  const stations = new DataLoader<number, StationEvidence | null>((parents) =>
    store.readStations(buildId, parents),
  );
  let catalogue: Promise<Rows> | undefined;
  return {
    station: (parent) => stations.load(parent),
    catalogue: () => (catalogue ??= store.readCatalogue(buildId)),
    dormant: () => store.readDormant(buildId),
  };
}

/** All pairs asked about in one tick share one round trip. */
export async function loadExplanation(
  context: Context,
  view: View,
  parent: EntityRef,
  child: EntityRef,
): Promise<LinkExplanation> {
  const buildId = view.snapshot.build.id;
  const reader = cached(context.once(readersByBuild), buildId, () => batchingReader(context, buildId));
  return explanationNode(view, await explainPair(view, reader, parent, child));
}

@Resolver()
class ProvenanceResolver {
  @Query(() => LinkExplanation, {
    nullable: true,
    complexity: fixedCost(STORE_COST),
    description:
      "Why any two entities are linked or, if they are not, the first stage that dropped the link.",
  })
  explainLink(
    @Arg("parent", () => ID, { description: "Where the link would start." }) parent: string,
    @Arg("child", () => ID, { description: "Where it would lead." }) child: string,
    @Ctx() context: Context,
  ): Promise<LinkExplanation> {
    return loadExplanation(context, context.view, requireRef(parent, "parent"), requireRef(child, "child"));
  }
}

export const provenanceResolvers = [ProvenanceResolver] as const;
