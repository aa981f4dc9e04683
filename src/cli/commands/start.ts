import type { Command } from "commander";
import type { BuildRecord } from "../../core/build.js";
import { HorotoneError } from "../../core/errors.js";
import { buildSettings } from "../../core/settings/build.js";
import { action, type Invocation } from "../action.js";
import { buildRequest, type BuildFlags } from "../build-request.js";
import { buildText } from "../build-text.js";
import { hasInputs, withInputs, withSettings } from "../options.js";
import { serveUntilStopped, withServerSettings } from "../serve-options.js";

const FIRST_QUERY =
  "{ entities(kind: ARTIST, first: 1) { edges { node { name recommendedTracks(first: 5) { edges { reason node { name } } } } } } }";
const SAMPLE_QUERY =
  '{ artist(name: "Modest Mouse") { recommendedTracks(first: 5) { edges { reason node { name artists { name } } } } } }';

function welcome({ url, query }: { url: string; query: string }): string {
  return [
    `Console  ${url}/`,
    `GraphQL  ${url}/graphql (a browser gets GraphiQL)`,
    "",
    "A query to try:",
    `  curl ${url}/graphql -H 'content-type: application/json' -d '${JSON.stringify({ query })}'`,
  ].join("\n");
}

const REJECTIONS = {
  rollback: "was rolled back. The rollback holds",
  gate: "was held back by the quality gate",
};

/** Builds if that is needed, and says why it does or does not. Returns the build to serve. */
async function buildIfNeeded(invocation: Invocation<BuildFlags>): Promise<BuildRecord> {
  const { flags, given, note } = invocation;
  const [store, { activeRecord }, { planStart }, { runBuild }] = await Promise.all([
    invocation.store(),
    import("../../app/build/builds.js"),
    import("../../app/build/start-plan.js"),
    import("../../app/build/pipeline.js"),
  ]);
  const request = buildRequest(invocation, !hasInputs(flags));
  const build = async (): Promise<BuildRecord> => {
    const made = await runBuild(store, request);
    note(buildText(made));
    return made;
  };
  const active = await activeRecord(store);
  if (!active) return build();

  // With no inputs, only the sample can be built again, and only for the sake of corrections.
  const hasFiles = !request.sample || active.sample;
  if (request.sample) request.settings = buildSettings.parse({ ...active.settings, ...given });
  const { inputsChanged, waiting, rejected } = await planStart(store, active, hasFiles ? request : undefined);
  const corrections = waiting === 1 ? "1 editorial correction" : `${waiting} editorial corrections`;
  if (rejected) {
    note(
      `Build ${rejected.id} came from these inputs and ${REJECTIONS[rejected.by]}, so nothing is built. ` +
        `To serve them after all, run \`horotone build\` on them, or \`horotone builds activate ${rejected.id}\`.`,
    );
  } else if (inputsChanged && !request.sample) {
    return build();
  } else if (waiting > 0 && hasFiles) {
    note(`Building, to apply ${corrections}.`);
    try {
      return await build();
    } catch (error) {
      // The active build has these very logs, so it is better served than not. Another server may be building already.
      if (!(error instanceof HorotoneError)) throw error;
      note(error.message);
    }
  }
  if (waiting > 0)
    note(
      `The next build will apply ${corrections}.${hasFiles ? "" : " Give `start` the logs to make it now."}`,
    );
  note(`The active build is ${active.id}`);
  return active;
}

export function register(program: Command): void {
  const command = withInputs(program.command("start"))
    .summary("Start the database, build if needed, and serve")
    .description(
      "Start the database, build if needed, and serve. With inputs, it builds unless the active build was made from " +
        "the same files, settings and editorial corrections, or a build of them was rolled back. " +
        "With none, it serves the active build, or else builds the bundled sample.",
    )
    .option("--force", "Activate a new build even if the quality gate would hold it back");
  withServerSettings(withSettings(command, buildSettings)).action(
    action<BuildFlags>(async (invocation) => {
      // Refused now, not after a long build.
      (await import("../../app/recommend/experiment.js")).modelVariants(invocation.config.variants);
      const build = await buildIfNeeded(invocation);
      const query = build.sample ? SAMPLE_QUERY : FIRST_QUERY;
      await serveUntilStopped(invocation, (url) => invocation.print({ url, query }, welcome));
    }),
  );
}
