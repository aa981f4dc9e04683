import { constants, createWriteStream } from "node:fs";
import { access, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Command } from "commander";
import { trainingSettings } from "../../core/settings/training.js";
import type { TrainerOptions } from "../../embedding/trainer-options.js";
import { cannot } from "../../tables/file-errors.js";
import { action } from "../action.js";
import { withSettings } from "../options.js";

/** Fails before training, and not after it. */
async function checkOutput(out: string, input: string): Promise<void> {
  const [existing, source] = await Promise.all([stat(out).catch(() => null), stat(input)]);
  if (existing?.isDirectory()) cannot(`write ${out}`, new Error("it is a folder"));
  if (existing?.isFile() && existing.ino === source.ino && existing.dev === source.dev)
    cannot(`write ${out}`, new Error("it is the input"));
  await access(existing ? out : dirname(out), constants.W_OK).catch((cause: unknown) =>
    cannot(`write ${out}`, cause),
  );
}

export function register(program: Command): void {
  const command = program
    .command("embed")
    .description("Embed any hierarchy in the Poincaré ball, and write the vectors as word2vec text")
    .argument("<pairs>", "Table of child, parent and an optional weight, such as child TAB parent lines")
    .requiredOption("--out <file>", "Where to write the vectors");
  withSettings(command, trainingSettings.omit({ linkWeights: true, anchors: true })).action(
    action<{ out: string }>(async ({ args: [path], flags: { out }, config, progress, print }) => {
      const { readPairs } = await import("../../embedding/pairs-file.js");
      const { trainPoints } = await import("../../embedding/train-points.js");
      const { recipeFor } = await import("../../embedding/trainer-options.js");
      const { word2vecLines } = await import("../../embedding/word2vec-file.js");

      const { names, ...links } = await readPairs(path);
      await checkOutput(out, path);
      const recipe = recipeFor(config as TrainerOptions, links.anchors.length);
      const started = performance.now();
      const embedding = await trainPoints({ pointCount: names.length, groups: [links] }, recipe, progress);
      const seconds = (performance.now() - started) / 1000;
      await pipeline(word2vecLines({ names, embedding }), createWriteStream(out)).catch((cause: unknown) =>
        cannot(`write ${out}`, cause),
      );

      const { rank, epochs, burnIn, negatives } = recipe;
      const linksPerSecond = Math.round((links.anchors.length * (burnIn + epochs)) / seconds);
      print(
        {
          out,
          points: names.length,
          links: links.anchors.length,
          rank,
          epochs,
          burnIn,
          negatives,
          seconds,
          linksPerSecond,
        },
        (result) =>
          `Wrote ${result.points} vectors of rank ${rank} to ${out}, from ${result.links} links in ${epochs} epochs (${seconds.toFixed(1)} s).`,
      );
    }),
  );
}
