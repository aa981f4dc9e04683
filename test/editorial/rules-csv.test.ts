import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, it } from "vitest";
import { requestOfRow, rulesCsv } from "../../src/editorial/rules-csv.js";
import { readRuleRows } from "../../src/editorial/rules-file.js";
import { scratchFolder } from "../support/cli.js";
import { editing, ref, smallBuild } from "./small-build.js";

const [ann, anne, bob, fm, one] = (
  ["Artist:ann", "Artist:anne", "Artist:bob", "Station:fm", "Track:ann/one"] as const
).map(ref);

async function requestsIn(csv: string) {
  const path = join(scratchFolder(), "rules.csv");
  writeFileSync(path, csv);
  return (await readRuleRows(path)).map(({ row }) => requestOfRow(row, smallBuild().build));
}

it("exports every type of rule so that an import makes the same rules", async () => {
  const first = editing();
  first.add({ type: "block", entity: one }, { startsAt: "2030-02-01", expiresAt: "2030-03-01T09:30" });
  first.add({ type: "block-pair", parent: fm, entity: bob });
  first.add({ type: "link", parent: bob, entity: one, strength: 0.25 });
  first.add({ type: "pin", entity: one, position: 4 });
  first.add({ type: "promote", entity: one, seed: bob, boost: 1.5 });
  first.add({ type: "split", entity: ann, alias: "Ann!" });
  first.add({ type: "rename", entity: bob, name: 'Bob, "the" Böb' });
  first.add({ type: "genre", entity: ann, genre: "Ska" });
  first.add({ type: "performers", entity: one, artists: [bob, ann] });
  first.add({ type: "add", kind: "Artist", name: "Cy", genre: "rock" });
  first.add({
    type: "add",
    kind: "Track",
    key: "007",
    name: "+1",
    artists: [ref("Artist:cy")],
    firstPlays: [{ station: fm, plays: 3 }],
    details: { explicit: true, markets: ["us"] },
  });
  first.add({ type: "merge", entity: anne, into: ann });

  const second = editing();
  const requests = await requestsIn(rulesCsv(first.rules));
  for (const { action, startsAt, expiresAt } of requests)
    for (const editor of [first, second]) editor.add(action, { startsAt, expiresAt });
  expect(first.rules).toHaveLength(12);
  expect(second.rules.map((rule) => ({ ...rule, id: "" }))).toEqual(
    first.rules.map((rule) => ({ ...rule, id: "" })),
  );
});

it("exports no cell that a spreadsheet would run, and reads each back as it was", async () => {
  const text = fc
    .string({ unit: fc.constantFrom(..."=+-@'\"\t ,;\n＝a1".split("")), minLength: 1 })
    .map((cell) => cell.trim());
  const cells = [
    '=HYPERLINK("x")',
    "'=1",
    "'Til Tuesday",
    ...fc.sample(text, { seed: 1, numRuns: 300 }),
  ].filter(Boolean);
  const { rule } = editing().add({ type: "rename", entity: ann, name: "x" });
  const csv = rulesCsv(
    cells.map((cell) => ({
      ...rule,
      author: cell,
      reason: cell,
      action: { type: "rename", entity: { ...rule.action.entity, key: cell, name: cell }, name: cell },
    })),
  );
  expect(
    parse(csv, { bom: true })
      .flat()
      .filter((cell) => /^\s*[=+\-@＝]/.test(cell)),
  ).toEqual([]);
  expect(await requestsIn(csv)).toEqual(
    cells.map((cell) => ({
      reason: cell,
      action: { type: "rename", entity: { kind: "Artist", key: cell }, name: cell },
    })),
  );
});

it("reads a short file typed by hand, with a name for a key", async () => {
  expect(
    await requestsIn("Type;Kind;Name;Reason;Expires\r\nBlock;artist;The Ann;rights;2031-01-01\r\n"),
  ).toEqual([
    { action: { type: "block", entity: ann }, reason: "rights", expiresAt: "2031-01-01T00:00:00.000Z" },
  ]);
});

it("reads dates as a spreadsheet saves them, unless the order of day and month stays open", async () => {
  const expiries = async (...cells: string[]): Promise<unknown> => {
    const rows = cells.map((cell) => `block,Artist,ann,r,${cell}`);
    return (await requestsIn(["type,kind,key,reason,expires_at", ...rows].join("\n"))).map(({ expiresAt }) =>
      expiresAt?.slice(0, 16),
    );
  };
  expect(await expiries("01/02/2031", "25/02/2031 09:30", "3 Mar 2031")).toEqual([
    "2031-02-01T00:00",
    "2031-02-25T09:30",
    "2031-03-03T00:00",
  ]);
  await expect(expiries("01/02/2031", "3 Mar 2031")).rejects.toThrow(/"01\/02\/2031" is ambiguous/);
});

it.each([
  [{ type: "ban" }, /type: must be one of block, /],
  [{ kind: "Song" }, /kind: must be one of/],
  [{ key: undefined, name: "One" }, /key: is empty/],
  [{ other_kind: "Station", other_key: "fm" }, /other_ columns must be empty/],
  [{ expires_at: "01/02/2031" }, /ISO 8601/],
  [{ type: "performers", value: "[" }, /must be JSON/],
  [{ reason: undefined }, /reason: must not be empty/],
])("refuses a row with %j", (change, message) => {
  expect(() =>
    requestOfRow(
      { type: "block", kind: "Track", key: "ann/one", reason: "r", ...change },
      smallBuild().build,
    ),
  ).toThrow(message);
});

it("says which name it does not know, and not a key that the file lacks", () => {
  const row = { type: "block", kind: "Artist", name: "No Such Band", reason: "test" };
  expect(
    editing()
      .book()
      .import([{ line: 2, row }]),
  ).toMatchObject({
    refusals: [{ refusal: { problem: "NOT_FOUND", message: 'No artist has the name "No Such Band".' } }],
  });
});
