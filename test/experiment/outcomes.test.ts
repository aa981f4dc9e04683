import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { assignVariant, parseVariants } from "../../src/experiment/assign.js";
import { readOutcomes } from "../../src/experiment/outcomes.js";
import { cliJson, scratchFolder } from "../support/cli.js";

const variants = parseVariants("default=70,cmf=30");

function fileWith(text: string) {
  const path = join(scratchFolder(), "outcomes.csv");
  writeFileSync(path, text);
  return path;
}

it.each([
  "listener,variant,date,minutes\na,default,2026-03-04,1200.5\na,default,2026-03-10,1\na,default,2026-03-13,2\nb,cmf,2026-03-05,3\n",
  "March test\n\nUser ID;Group;Day;Minutes\r\nb;CMF;05/03/2026;3\r\na;Default;04/03/2026;1.200,5\r\na;Default;10/03/2026;1\r\na;Default;13/03/2026;2\r\n",
])("adds rows up into weeks from the first day, however they are spelled (%#)", async (text) => {
  expect(await readOutcomes(fileWith(text), { variants })).toEqual([
    {
      variant: "default",
      weeks: new Map([
        ["2026-03-04", 1201.5],
        ["2026-03-11", 2],
      ]),
    },
    { variant: "cmf", weeks: new Map([["2026-03-04", 3]]) },
  ]);
});

it("takes neither a totals row nor another spacing of a key for a listener", async () => {
  const file = fileWith("listener,variant,minutes\na 1,cmf,1\na\u00a01,cmf,2\nTotal,,3\n");
  expect(await readOutcomes(file, { variants, experiment: "spring" })).toEqual([
    { variant: "cmf", weeks: new Map([["", 3]]) },
  ]);
});

it.each([
  ["", /outcomes.csv, line 2: the file has no rows/],
  ["a,default,1\na,cmf,2", /line 3: listener a is in cmf here, but in default above/],
  ["a,treatment,1", /line 2: the variant is "treatment".*--variants/],
  ["a,,1", /line 2: there is no variant.*--experiment/],
  ["a,default,lots", /line 2: the outcome is "lots"/],
  ['a,default,"1,200"', /line 2: .*decimal comma or a thousands separator/],
])("refuses %j", async (rows, message) => {
  await expect(readOutcomes(fileWith(`listener,variant,minutes\n${rows}\n`), { variants })).rejects.toThrow(
    message,
  );
});

it("finds a planted lift from the command line, working out each listener's variant", async () => {
  const rows = Array.from({ length: 400 }, (_, at) => {
    const factor = assignVariant("spring", `u${at}`, variants).name === "default" ? 1.2 : 1;
    return [1, 2].map((week) => `u${at},${week},${(factor * (100 + (at % 20))).toFixed(1)}`).join("\n");
  });
  const out = join(scratchFolder(), "report.html");
  const file = fileWith(`listener,week,minutes\n${rows.join("\n")}\n`);
  const result = await cliJson(["experiment", "analyse", file, "--experiment", "spring", "--out", out]);
  expect(result).toMatchObject({
    shuffles: 10_000,
    split: { skewed: false },
    lift: { value: expect.closeTo(0.2, 1.5) },
  });
  expect(result.pValue).toBeLessThan(0.001);
  expect(result.weeks).toHaveLength(2);
  expect(readFileSync(out, "utf8").match(/<figcaption>/g)).toHaveLength(2);
});
