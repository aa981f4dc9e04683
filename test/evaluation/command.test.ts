import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { cliJson, runCli, scratchFolder } from "../support/cli.js";

it("compares the models on the sample, and writes JSON and a report with plots", async () => {
  const out = join(scratchFolder(), "report");
  const result = await cliJson(["evaluate", "--sample", "--epochs", "20", "--out", out]);
  const models = [...result.models, ...result.skipped].map(({ model }) => model);
  expect(models).toEqual(["default", "vectors", "evidence", "cmf", "popularity", "paper"]);
  expect(result.models[0].all.ndcg.low).toBeGreaterThan(result.models[4].all.ndcg.high);
  expect(JSON.parse(readFileSync(join(out, "evaluation.json"), "utf8"))).toEqual(result);
  const page = readFileSync(join(out, "evaluation.html"), "utf8");
  expect(page.match(/<svg/g)).toHaveLength(4);
  expect(page).toContain("simulated");
});

it("scores a file of vectors on its pairs and on held-out ones", async () => {
  const folder = scratchFolder();
  const files = {
    vectors: "4 2\na 0.5 0\nb 0.6 0\nc 0.1 0\nd -0.9 0\n",
    pairs: "b\ta\n",
    "held-out-pairs": "b\td\n",
  };
  const args = Object.entries(files).flatMap(([name, text]) => {
    writeFileSync(join(folder, name), text);
    return [`--${name}`, join(folder, name)];
  });
  expect(await cliJson(["evaluate", ...args])).toMatchObject({
    reconstruction: { meanRank: 1, map: 1 },
    linkPrediction: { meanRank: 2, map: 0.5 },
  });
});

it("refuses vectors without their pairs", async () => {
  expect(await runCli(["evaluate", "--vectors", "some.txt"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--pairs"),
  });
});
