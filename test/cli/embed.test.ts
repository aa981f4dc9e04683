import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { targetRows } from "../../src/embedding/link-rows.js";
import { readPairs } from "../../src/embedding/pairs-file.js";
import { scoreLinks } from "../../src/embedding/reconstruction.js";
import { readWord2vec } from "../../src/embedding/word2vec-file.js";
import { treeClosure } from "../embedding/graphs.js";
import { cliJson, runCli, scratchFolder } from "../support/cli.js";

const folder = scratchFolder();
const [pairs, out] = [join(folder, "pairs.tsv"), join(folder, "vectors.txt")];
const text = treeClosure(200)
  .map(([child, parent]) => `node ${child}\tnode ${parent}\n`)
  .join("");
writeFileSync(pairs, text);

describe("horotone embed", () => {
  it("writes vectors that reconstruct the hierarchy", async () => {
    const flags = [
      "--rank",
      "10",
      "--epochs",
      "100",
      "--negatives",
      "20",
      "--burn-in",
      "5",
      "--threads",
      "1",
    ];
    expect(await cliJson(["embed", pairs, "--out", out, ...flags])).toMatchObject({
      points: 200,
      rank: 10,
      epochs: 100,
      negatives: 20,
      burnIn: 5,
    });
    const { names, embedding } = await readWord2vec(out);
    expect(
      scoreLinks(embedding, targetRows([await readPairs(pairs, names)], names.length)).map,
    ).toBeGreaterThan(0.97);
  });

  it.each([
    [[join(folder, "absent.tsv"), "--out", out], "absent.tsv: no such file"],
    [[pairs, "--out", join(folder, "absent/vectors.txt")], "Cannot write"],
    [[pairs, "--out", pairs], "it is the input"],
    [[pairs, "--out", out, "--rank", "1"], "--rank is 1"],
  ])("fails with a plain message, case %#", async (args, problem) => {
    const { code, stderr } = await runCli(["embed", ...args]);
    expect(code).toBe(1);
    expect(stderr).toMatch(new RegExp(`^error: .*${problem}`));
    expect(readFileSync(pairs, "utf8")).toBe(text);
  });
});
