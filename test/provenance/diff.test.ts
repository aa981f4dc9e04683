import fc from "fast-check";
import { expect, it } from "vitest";
import { linkSettings, type LinkSettings } from "../../src/core/settings/links.js";
import { estimateLinks } from "../../src/links/estimate-links.js";
import { keptLinks } from "../../src/links/kept-links.js";
import type { ComparedBuild } from "../../src/provenance/diff-side.js";
import { diffBuilds } from "../../src/provenance/diff.js";
import { changeSummary } from "../../src/provenance/link-change.js";
import { makeCounts, rotation, type CountRow, type Logs } from "../links/make-counts.js";

const SPINS = [1, 1, 2, 3, 5, 9, 30, 60];
const spinning = (spins: number[]): Logs => ({ spins: rotation("FM", spins) });

function build(logs: Logs, options: Partial<LinkSettings> = {}): ComparedBuild {
  const counts = makeCounts(logs);
  const settings = linkSettings.parse(options);
  return { entities: counts.entities, linkSet: estimateLinks(counts, settings), settings };
}

async function changes(from: ComparedBuild, to: ComparedBuild): Promise<string[]> {
  return (await diffBuilds(from, to, new Map())).changes
    .map(({ change, child, cause }) => `${change} ${child.name}: ${cause}`)
    .sort();
}

it("puts a riser down to its own counts, and what it displaces down to the threshold", async () => {
  const [from, to] = [build(spinning(SPINS)), build(spinning(SPINS.with(0, 50)))];
  expect(await changes(from, to)).toEqual([
    "gained Artist 0: counts",
    "gained Song 0: counts",
    "lost Artist 6: threshold",
    "lost Song 6: threshold",
  ]);
  expect(changeSummary((await diffBuilds(from, to, new Map())).changes[0])).toMatch(
    /^FM gained Song 0\..*Before: 1 spin in 28 days.*After: 50 spins/,
  );
});

it("says when a lost link only ties with its threshold", async () => {
  const { changes } = await diffBuilds(build(spinning(SPINS)), build(spinning(SPINS.with(5, 30))), new Map());
  expect(changeSummary(changes[0])).toMatch(/^FM lost Song 6\..*After: .*, tied with the threshold\.$/);
});

it("blames the prior when only the prior moved a score", async () => {
  const counts: CountRow[] = [
    ["FM", "A", "Brief", 6, 3],
    ["FM", "B", "Steady", 36, 30],
    ["FM", "C", "Other", 30, 30],
  ];
  const [weak, strong] = [0.1, 100].map((boundedPriorStrength) =>
    build({ spins: [...counts, ["FM", "C", "Last", 30, 30]] }, { boundedPriorStrength, scoreQuantile: 0.3 }),
  );
  expect(await changes(weak, strong)).toContain("lost Brief: prior");
});

it("names pruning, the catalogue and the score's quantile", async () => {
  const logs = { spins: [...rotation("FM", SPINS), ...rotation("AM", SPINS.with(6, 1))] };
  expect(await changes(build(logs), build(logs, { minLinks: 2 }))).toContain("lost Song 6: pruning");
  expect(await changes(build(logs), build({ ...logs, formats: { Rock: ["FM"] } }))).toEqual([
    "gained FM: catalogue",
  ]);
  const completions: CountRow[] = [
    ["Seed", "A", "Brief", 4, 4],
    ["Seed", "B", "Sure", 800, 1000],
    ["Seed", "C", "Dud", 100, 1000],
  ];
  expect(await changes(build({ completions }), build({ completions }, { scoreQuantile: 0.9 }))).toContain(
    "gained Brief: settings",
  );
});

it("follows a changed key through the registry, in both directions", async () => {
  const [old, renamed] = [build(spinning(SPINS)), build({ spins: rotation("New FM", SPINS) })];
  const registry = new Map([["Station:FM" as const, "New FM"]]);
  expect(await diffBuilds(old, renamed, registry)).toMatchObject({ kept: 4, changes: [] });
  expect(await diffBuilds(renamed, old, registry)).toMatchObject({ kept: 4, changes: [] });
});

it("accounts for every link of both builds", async () => {
  const spins = fc.array(fc.integer({ min: 1, max: 50 }), { minLength: 1, maxLength: 30 });
  await fc.assert(
    fc.asyncProperty(spins, spins, async (before, after) => {
      const [from, to] = [build(spinning(before)), build(spinning(after))];
      const { kept, gained, lost, byCause } = await diffBuilds(from, to, new Map());
      expect([kept + lost, kept + gained]).toEqual(
        [from, to].map(({ linkSet }) => keptLinks(linkSet).items.length),
      );
      expect(byCause.reduce((sum, cause) => sum + cause.gained + cause.lost, 0)).toBe(gained + lost);
    }),
    { seed: 1 },
  );
});
