import { LRUCache } from "lru-cache";
import { Arg, Authorized, Ctx, ID, Int, Mutation, Query, Resolver } from "type-graphql";
import { compareBuilds, listBuilds, namedBuild, type ListedBuild } from "../../app/build/builds.js";
import { HorotoneError, type ErrorCode } from "../../core/errors.js";
import type { BuildDiff } from "../../provenance/diff.js";
import type { Context } from "../context.js";
import { fixedCost, listCost, STORE_COST } from "../cost.js";
import { decodeId, encodeId, parseId } from "../relay/node.js";
import type { UserError, UserErrorCode } from "../user-error.js";
import { BuildDiffType } from "./diff-types.js";
import { Build, BuildActivatePayload, BuildsPrunePayload } from "./types.js";

const TYPICAL_BUILDS = 5;
const DIFF_COST = 200 * STORE_COST;
const DIFF_KEPT_MS = 300_000;

/** A diff reads two whole builds, so the last one is kept while an editor pages through it. */
const lastDiff = new LRUCache<string, Promise<BuildDiff>>({
  max: 1,
  ttl: DIFF_KEPT_MS,
  ttlAutopurge: true,
  updateAgeOnGet: true,
});

const FIXABLE: Partial<Record<ErrorCode, UserErrorCode>> = {
  UNKNOWN_BUILD: "NOT_FOUND",
  BAD_USER_INPUT: "INVALID_INPUT",
  BUILD_IN_PROGRESS: "BUILD_IN_PROGRESS",
};

async function withUserErrors<Result>(
  field: string,
  work: () => Promise<Result>,
): Promise<Partial<Result> & { userErrors: UserError[] }> {
  try {
    return { ...(await work()), userErrors: [] };
  } catch (error) {
    const code = error instanceof HorotoneError ? FIXABLE[error.code] : undefined;
    if (!code) throw error;
    const userErrors = [
      { code, field: code === "BUILD_IN_PROGRESS" ? null : [field], message: (error as Error).message },
    ];
    return { ...({} as Partial<Result>), userErrors };
  }
}

function storedBuilds({ store }: Context): Promise<ListedBuild[]> {
  return listBuilds(store);
}

export async function findBuild(context: Context, buildId: string): Promise<Build | null> {
  const record = (await context.once(storedBuilds)).find(({ id }) => id === buildId);
  return record ? new Build(record) : null;
}

@Resolver()
class BuildResolver {
  @Query(() => Build, { nullable: true, description: "The build that answers this request." })
  activeBuild(@Ctx() { view }: Context): Build {
    return new Build({ ...view.snapshot.build, active: true });
  }

  @Query(() => [Build], {
    nullable: true,
    complexity: listCost(() => TYPICAL_BUILDS, STORE_COST),
    description: "The stored builds, newest first.",
  })
  async builds(@Ctx() context: Context): Promise<Build[]> {
    return (await context.once(storedBuilds)).map((record) => new Build(record));
  }

  @Query(() => Build, {
    nullable: true,
    complexity: fixedCost(STORE_COST),
    description: "A stored build. Null for an unknown id.",
  })
  build(
    @Arg("id", () => ID, { description: "The build's id." }) id: string,
    @Ctx() context: Context,
  ): Promise<Build | null> | null {
    const parsed = parseId(id);
    return parsed?.type === "Build" ? findBuild(context, parsed.key) : null;
  }

  @Authorized("editor")
  @Query(() => BuildDiffType, {
    nullable: true,
    complexity: fixedCost(DIFF_COST),
    description: "The links gained and lost between two builds, each with its cause. Needs the editor role.",
  })
  async buildDiff(
    @Arg("from", () => ID, { description: "The earlier build." }) fromId: string,
    @Arg("to", () => ID, { description: "The later build." }) toId: string,
    @Ctx() { store }: Context,
  ): Promise<BuildDiffType> {
    const [from, to] = await Promise.all(
      [fromId, toId].map((id) => namedBuild(store, decodeId("Build", id))),
    );
    const scope = `${from.id} ${to.id}`;
    let diff = lastDiff.get(scope);
    if (!diff) {
      lastDiff.set(scope, (diff = compareBuilds(store, from, to)));
      diff.catch(() => lastDiff.delete(scope));
    }
    return new BuildDiffType(await diff, scope);
  }

  @Authorized("editor")
  @Mutation(() => BuildActivatePayload, {
    nullable: true,
    description: "Serve this build. Naming an older one rolls back.",
  })
  buildActivate(
    @Arg("id", () => ID, { description: "The build's id." }) id: string,
    @Ctx() context: Context,
  ): Promise<BuildActivatePayload> {
    return withUserErrors("id", async () => {
      const record = await namedBuild(context.store, decodeId("Build", id));
      await context.store.activate(record.id);
      await context.serving.settle();
      await context.refresh();
      return { build: new Build({ ...record, active: true }) };
    });
  }

  @Authorized("editor")
  @Mutation(() => BuildsPrunePayload, {
    nullable: true,
    description: "Delete old builds, but never the active one or the one before it.",
  })
  buildsPrune(
    @Arg("keep", () => Int, {
      nullable: true,
      description: "How many of the newest to keep. Default: the server's `keepBuilds`.",
    })
    keep: number | null | undefined,
    @Ctx() { store, config }: Context,
  ): Promise<BuildsPrunePayload> {
    return withUserErrors("keep", async () => {
      if (keep != null && keep < 1)
        throw new HorotoneError("BAD_USER_INPUT", `\`keep\` must be at least 1, got ${keep}.`);
      const deleted = await store.withBuildLock((writer) => writer.prune(keep ?? config.keepBuilds));
      return { deletedIds: deleted.map((id) => encodeId("Build", id)) };
    });
  }
}

export const buildResolvers = [BuildResolver] as const;
