import type { Command } from "commander";
import { buildSettings } from "../../core/settings/build.js";
import { action } from "../action.js";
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

export function register(program: Command): void {
  const command = withInputs(program.command("start"))
    .summary("Start the database, build if needed, and serve")
    .description(
      "Start the database, build if needed, and serve. With inputs, it builds unless the active build was made from " +
        "the same files and settings. With none, it serves the active build, or else builds the bundled sample.",
    )
    .option("--force", "Activate a new build even if the quality gate would hold it back");
  withServerSettings(withSettings(command, buildSettings)).action(
    action<BuildFlags>(async (invocation) => {
      // Refused now, not after a long build.
      (await import("../../app/recommend/experiment.js")).modelVariants(invocation.config.variants);
      const [store, { activeRecord }, { isBuiltFrom }, { runBuild }] = await Promise.all([
        invocation.store(),
        import("../../app/build/builds.js"),
        import("../../app/build/unchanged.js"),
        import("../../app/build/pipeline.js"),
      ]);
      const sample = !hasInputs(invocation.flags);
      const request = buildRequest(invocation, sample);
      let build = await activeRecord(store);
      if (!build || (!sample && !(await isBuiltFrom(build, request)))) {
        build = await runBuild(store, request);
        invocation.note(buildText(build));
      } else {
        invocation.note(`Serving build ${build.id}`);
      }
      const query = build.sample ? SAMPLE_QUERY : FIRST_QUERY;
      await serveUntilStopped(invocation, (url) => invocation.print({ url, query }, welcome));
    }),
  );
}
