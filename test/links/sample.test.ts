import { expect, it } from "vitest";
import { sampleInputs } from "../../src/cli/build-request.js";
import { findEntity, kindOf } from "../../src/core/entities.js";
import { LINK_KIND_NAMES, linkKindBetween } from "../../src/core/kinds.js";
import { noProgress } from "../../src/core/progress.js";
import { rowOf } from "../../src/core/rows.js";
import { buildSettings } from "../../src/core/settings/build.js";
import { ingest } from "../../src/ingest/ingest.js";
import { estimateLinks } from "../../src/links/estimate-links.js";
import { keptLinks } from "../../src/links/kept-links.js";
import { scratchFolder } from "../support/cli.js";

const settings = { ...buildSettings.parse({}), threads: 1 };
const counts = await ingest(sampleInputs(), {
  settings,
  workDirectory: scratchFolder(),
  registry: new Map(),
  corrections: [],
  progress: noProgress,
});
const { entities } = counts;
const linkSet = estimateLinks(counts, settings);
const links = keptLinks(linkSet);

it("gives all six kinds of link, from spins, completions and co-listening, with no row rejected", () => {
  const kinds = entities.keys.flatMap((_, parent) =>
    Array.from(rowOf(links, parent), (child) =>
      linkKindBetween(kindOf(entities, parent), kindOf(entities, child)),
    ),
  );
  expect(new Set(kinds)).toEqual(new Set(LINK_KIND_NAMES));
  expect(new Set([...linkSet.fits.values()].map(({ source }) => source))).toEqual(
    new Set(["spins", "completions", "listens"]),
  );
  expect(counts.report.totals.rejected).toBe(0);
});

it.each(["modest-mouse", "metallica", "george-strait", "johnny-cash"])(
  "links %s most strongly to artists of the same genre",
  (key) => {
    const seed = findEntity(entities, { kind: "Artist", key })!;
    const best = [...rowOf(links, seed)].filter((child) => kindOf(entities, child) === "Artist").slice(0, 5);
    expect(best.map((artist) => entities.details[artist]!.genres![0])).toEqual(
      Array(5).fill(entities.details[seed]!.genres![0]),
    );
  },
);
