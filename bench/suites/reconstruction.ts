import { join } from "node:path";
import { readPairs } from "../../src/embedding/pairs-file.js";
import { readWord2vec } from "../../src/embedding/word2vec-file.js";
import { homeOf, runCommand } from "../built-home.js";
import { NOUNS, reconstruction } from "../geometry/wordnet.js";
import type { Suite } from "../suite.js";

const PUBLISHED_MAP = 0.87;
const TARGET_MAP = 0.93;
const TARGET_SECONDS = 300;

/** The whole `horotone embed` command with its defaults, scored on every noun from the file that it writes. */
export const run: Suite = async (context) => {
  if (context.scale !== "real") return [];
  const [path, out] = [join(context.data!, NOUNS), join(context.cache, "noun-vectors.txt")];
  const { seconds, peakMemoryMb } = await runCommand(homeOf(context), [
    "embed",
    path,
    "--out",
    out,
    "--rank",
    "10",
  ]);
  const { names, embedding } = await readWord2vec(out);
  const { map, meanRank } = reconstruction(embedding, await readPairs(path, names));
  const work = "Reconstructing WordNet nouns at rank 10";
  return [
    {
      work,
      ours: map,
      unit: "MAP",
      peer: { name: "Nickel & Kiela, as published", value: PUBLISHED_MAP },
      ratio: map / PUBLISHED_MAP,
      target: { text: `MAP ${TARGET_MAP}`, met: map >= TARGET_MAP },
    },
    { work, ours: meanRank, unit: "mean rank" },
    {
      work,
      ours: seconds,
      unit: "s",
      target: { text: "5 minutes", met: seconds <= TARGET_SECONDS },
      peakMemoryMb,
    },
  ];
};
