import type { Command } from "commander";
import type { ListedBuild } from "../../app/build/builds.js";
import { totalLinks } from "../../core/build.js";
import { releaseSettings } from "../../core/settings/build.js";
import { reportText } from "../../ingest/report-text.js";
import type { BuildDiff } from "../../provenance/diff.js";
import { changeSummary } from "../../provenance/link-change.js";
import { countText } from "../../text/numbers.js";
import { action } from "../action.js";
import { buildText } from "../build-text.js";
import { wholeNumber, withSettings } from "../options.js";
import { tableText } from "../table-text.js";

const NAME_HELP = "A build's id, `active` or `previous`";
const builds = (): Promise<typeof import("../../app/build/builds.js")> => import("../../app/build/builds.js");

function listText(listed: ListedBuild[]): string {
  if (listed.length === 0) return "There are no builds. Run `horotone build`.";
  return tableText({
    head: ["Build", "State", "Made by", "Window", "Links"],
    rows: listed.map((build) => [
      build.id,
      build.active ? "active" : build.gateFailures.length > 0 ? "held back" : "",
      build.sample ? `${build.origin} (sample)` : build.origin,
      build.window ? `${build.window.from} to ${build.window.to}` : "",
      countText(totalLinks(build)),
    ]),
  });
}

function showText(build: ListedBuild): string {
  const settings = Object.entries(build.settings).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
  const hashes = build.report.files.map(({ sha256, path }) => `  ${sha256}  ${path}`);
  return [
    buildText(build),
    "",
    `Settings: ${settings.join(" ")}`,
    "",
    reportText(build.report),
    "",
    "SHA-256 of the inputs:",
    ...hashes,
  ].join("\n");
}

function diffText({ kept, gained, lost, byCause, byKind, changes }: BuildDiff): string {
  const tally = (title: string, rows: (BuildDiff["byCause"][0] | BuildDiff["byKind"][0])[]): string =>
    tableText({
      head: [title, "Gained", "Lost"],
      rows: rows
        .filter((row) => row.gained + row.lost > 0)
        .map((row) => ["cause" in row ? row.cause : row.kind, countText(row.gained), countText(row.lost)]),
    });
  const headline = `${countText(kept)} links kept, ${countText(gained)} gained, ${countText(lost)} lost.`;
  if (gained + lost === 0) return headline;
  const unshown = gained + lost - changes.length;
  return [
    headline,
    tally("Cause", byCause),
    tally("Link", byKind),
    ...changes.map(changeSummary),
    ...(unshown > 0 ? [`And ${countText(unshown)} more: raise --limit, or use --json.`] : []),
  ].join("\n");
}

export function register(program: Command): void {
  const command = program.command("builds").description("List, compare, activate and prune builds");

  command
    .command("list", { isDefault: true })
    .description("List the stored builds, newest first")
    .action(
      action(async ({ print, store }) => print(await (await builds()).listBuilds(await store()), listText)),
    );

  command
    .command("show")
    .description("Show a build's inputs, settings, timings and quality")
    .argument("[build]", `${NAME_HELP} (default: active)`)
    .action(
      action(async ({ args: [name = "active"], print, store }) =>
        print(await (await builds()).namedBuild(await store(), name), showText),
      ),
    );

  command
    .command("diff")
    .description("List the links gained and lost between two builds, each with its cause")
    .argument("[from]", `${NAME_HELP} (default: previous)`)
    .argument("[to]", `${NAME_HELP} (default: active)`)
    .option("--limit <count>", "Changes to list (default: 20, or all with --json)", wholeNumber(0))
    .action(
      action<{ limit?: number }>(
        async ({ args: [fromName = "previous", toName = "active"], flags, print, store }) => {
          const [{ compareBuilds, namedBuild }, opened] = await Promise.all([builds(), store()]);
          const [from, to] = [await namedBuild(opened, fromName), await namedBuild(opened, toName)];
          const diff = await compareBuilds(opened, from, to);
          const changes = diff.changes.slice(0, flags.limit ?? (flags.json ? Infinity : 20));
          print({ from: from.id, to: to.id, ...diff, changes }, diffText);
        },
      ),
    );

  command
    .command("activate")
    .description("Serve another build. `activate previous` rolls back")
    .argument("<build>", NAME_HELP)
    .action(
      action(async ({ args: [name], print, store }) => {
        const { id } = await (await builds()).namedBuild(await store(), name);
        await (await store()).activate(id);
        print({ id, active: true }, () => `Build ${id} is now active.`);
      }),
    );

  withSettings(command.command("prune"), releaseSettings.pick({ keepBuilds: true }))
    .description("Delete old builds, but never the active one or the one before it")
    .action(
      action(async ({ config, print, store }) => {
        const deleted = await (await store()).withBuildLock((writer) => writer.prune(config.keepBuilds));
        print({ deleted }, () =>
          deleted.length > 0 ? `Deleted ${deleted.join(", ")}.` : "There was nothing to delete.",
        );
      }),
    );
}
