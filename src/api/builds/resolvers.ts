import { Authorized, Ctx, ID, Int, Resolver } from "type-graphql";
import type { ListedBuild } from "../../app/build/builds.js";
import { HorotoneError, type ErrorCode } from "../../core/errors.js";
import type { Context } from "../context.js";
import { fixedCost, listCost, STORE_COST } from "../cost.js";
import { Arg, Mutation, Query } from "../decorators.js";
import { decodeId, encodeId, parseId } from "../relay/node.js";
import type { UserError, UserErrorCode } from "../user-error.js";
import { BuildDiffType } from "./diff-types.js";
import { Build, BuildActivatePayload, BuildsPrunePayload } from "./types.js";

const TYPICAL_BUILDS = 5;
const DIFF_COST = 200 * STORE_COST;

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

function storedBuilds({ app }: Context): Promise<ListedBuild[]> {
  return app.builds();
}

export async function findBuild(context: Context, buildId: string): Promise<Build | null> {
  const record = (await context.once(storedBuilds)).find(({ id }) => id === buildId);
  return record ? new Build(record) : null;
}

@Resolver()
export class BuildResolver {
  @Query(Build, "The build that answers this request.")
  activeBuild(@Ctx() { view }: Context): Build {
    return new Build({ ...view.snapshot.build, active: true });
  }

  @Query([Build], "The stored builds, newest first.", {
    complexity: listCost(() => TYPICAL_BUILDS, STORE_COST),
  })
  async builds(@Ctx() context: Context): Promise<Build[]> {
    return (await context.once(storedBuilds)).map((record) => new Build(record));
  }

  @Query(Build, "A stored build. Null for an unknown id.", { complexity: fixedCost(STORE_COST) })
  build(@Arg("id", ID, "The build's id.") id: string, @Ctx() context: Context): Promise<Build | null> | null {
    const parsed = parseId(id);
    return parsed?.type === "Build" ? findBuild(context, parsed.key) : null;
  }

  @Authorized("editor")
  @Query(
    BuildDiffType,
    "The links gained and lost between two builds, each with its cause. Needs the editor role.",
    { complexity: fixedCost(DIFF_COST) },
  )
  async buildDiff(
    @Arg("from", ID, "The earlier build.") fromId: string,
    @Arg("to", ID, "The later build.") toId: string,
    @Ctx() { app }: Context,
  ): Promise<BuildDiffType> {
    const { diff, scope } = await app.diffBuilds(decodeId("Build", fromId), decodeId("Build", toId));
    return new BuildDiffType(diff, scope);
  }

  @Authorized("editor")
  @Mutation(BuildActivatePayload, "Serve this build. Naming an older one rolls back.")
  buildActivate(
    @Arg("id", ID, "The build's id.") id: string,
    @Ctx() context: Context,
  ): Promise<BuildActivatePayload> {
    return withUserErrors("id", async () => {
      const record = await context.app.activateBuild(decodeId("Build", id));
      await context.refresh();
      return { build: new Build(record) };
    });
  }

  @Authorized("editor")
  @Mutation(BuildsPrunePayload, "Delete old builds, but never the active one or the one before it.")
  buildsPrune(
    @Arg("keep", Int, "How many of the newest to keep. Default: the server's `keepBuilds`.", {
      nullable: true,
    })
    keep: number | null | undefined,
    @Ctx() { app, config }: Context,
  ): Promise<BuildsPrunePayload> {
    return withUserErrors("keep", async () => {
      const deleted = await app.pruneBuilds(keep ?? config.keepBuilds);
      return { deletedIds: deleted.map((id) => encodeId("Build", id)) };
    });
  }
}
