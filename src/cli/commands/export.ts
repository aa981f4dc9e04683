import { resolve } from "node:path";
import type { Command } from "commander";
import { action } from "../action.js";

export function register(program: Command): void {
  program
    .command("export")
    .description("Write a build's links and vectors as Parquet, and its vectors as word2vec text")
    .requiredOption("--out <folder>", "Folder for links.parquet, vectors.parquet and vectors.txt")
    .option("--build <id>", "The build to export", "active")
    .action(
      action<{ out: string; build: string }>(async ({ flags, config, print, store }) => {
        const { namedBuild } = await import("../../app/build/builds.js");
        const { exportBuild } = await import("../../store/analyst/export.js");
        const { id } = await namedBuild(await store(), flags.build);
        const exported = await exportBuild(await store(), id, {
          folder: resolve(flags.out),
          threads: config.threads,
        });
        print(exported, ({ files }) => files.map(({ path, rows }) => `${path}: ${rows} rows`).join("\n"));
      }),
    );
}
