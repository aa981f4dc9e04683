import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { expect, it } from "vitest";
import { kindOf } from "../../src/core/entities.js";
import { linkSettings } from "../../src/core/settings/links.js";
import { estimateLinks } from "../../src/links/estimate-links.js";
import { keptLinks } from "../../src/links/kept-links.js";
import { makeCounts, type CountRow } from "./make-counts.js";

interface ExpectedStation {
  priorAlpha: number;
  priorBeta: number;
  trackThreshold: number;
  artistThreshold: number;
  linkedTracks: Record<string, number>;
  linkedArtists: Record<string, number>;
}

const read = (name: string): string =>
  readFileSync(new URL(`../fixtures/reference/${name}`, import.meta.url), "utf8");

function countRows(file: string, parent: string, hits: string, exposure: string): CountRow[] {
  return parse<Record<string, string>>(read(file), { columns: true }).map((row) => [
    row[parent],
    row.artist,
    row.title,
    Number(row[hits]),
    Number(row[exposure]),
  ]);
}

const counts = makeCounts({
  spins: countRows("spins.csv", "station", "spins", "days"),
  completions: countRows("artist-stations.csv", "seed_artist", "completions", "starts"),
});
const linkSet = estimateLinks(counts, linkSettings.parse({ minLinks: 0 }));
const links = keptLinks(linkSet);
const expected = JSON.parse(read("expected.json")) as Record<string, ExpectedStation>;

it.each(Object.entries(expected))(
  "gives SciPy's prior, thresholds, links and scores for %s",
  (name, station) => {
    const { entities } = counts;
    const parent = entities.keys.indexOf(name);
    const fit = linkSet.fits.get(parent)!;
    expect(fit.priorFit).toBe("maximum-likelihood");
    for (const field of ["priorAlpha", "priorBeta", "trackThreshold", "artistThreshold"] as const) {
      expect(fit[field] / station[field]).toBeCloseTo(1, 5);
    }
    const found: Record<string, Record<string, number>> = { Track: {}, Artist: {} };
    for (let at = links.offsets[parent]; at < links.offsets[parent + 1]; at++) {
      found[kindOf(entities, links.items[at])][entities.keys[links.items[at]]] = links.scores[at];
    }
    for (const [kind, scores] of Object.entries({
      Track: station.linkedTracks,
      Artist: station.linkedArtists,
    })) {
      expect(Object.keys(found[kind]).sort()).toEqual(Object.keys(scores).sort());
      for (const [child, score] of Object.entries(scores))
        expect(found[kind][child] / score).toBeCloseTo(1, 5);
    }
  },
);
