import { afterAll, beforeAll, describe, expect, it } from "vitest";
import type { Snapshot } from "../../src/core/build.js";
import { kindRange } from "../../src/core/entities.js";
import { KINDS, LINK_KIND_NAMES } from "../../src/core/kinds.js";
import { rowOf } from "../../src/core/rows.js";
import { keptLinks } from "../../src/links/kept-links.js";
import { readBlob, writeBlob } from "../../src/store/chunks.js";
import type { Store } from "../../src/store/open-store.js";
import { openTestStore, runCypher, wipeDatabase } from "../support/neo4j.js";
import { syntheticEvidence, writeBuild } from "./synthetic-build.js";

const evidence = syntheticEvidence(1);
const { entities, linkSet, listeners } = evidence;
const station = kindRange(entities, "Station").start;
let store: Store;
let written: Snapshot;

beforeAll(async () => {
  await wipeDatabase();
  store = await openTestStore();
  await store.withBuildLock(async (writer) => {
    await writeBuild(writer, "older", syntheticEvidence(2));
    await writer.activate("older");
    written = await writeBuild(writer, "one", evidence, new Map([["Artist:alias", "artist-0000001"]]));
    await writer.activate("one");
  });
});
afterAll(() => store.close());

describe("reading a build back", () => {
  it("pulls the kept links from the relationships, best first", () => {
    expect(written.links).toEqual(keptLinks(linkSet));
  });

  it("gives the snapshot and the evidence that were written", async () => {
    expect(await store.readSnapshot("one")).toEqual(written);
    expect(await store.readEvidence("one")).toEqual(evidence);
    expect([...(await store.readDormant("one")).keys()]).toEqual(["Station:off-air"]);
    expect(await store.readCatalogue("one")).toEqual(linkSet.catalogue);
    expect((await store.listBuilds()).map(({ id }) => id)).toEqual(["one", "older"]);
  });

  it("answers stations in order, with null for an entity that has none", async () => {
    const [none, found] = await store.readStations("one", [0, station]);
    expect(none).toBeNull();
    expect(found!.fit).toEqual(linkSet.fits.get(station));
    expect(found!.candidates.items).toEqual(rowOf(linkSet.candidates, station));
    expect(found!.outsideWindow!.trackKeys).toEqual(["old"]);
  });

  it("finds every listener, and null for a stranger", async () => {
    const [stranger, ...found] = await store.readListeners("one", ["nobody", ...listeners.keys]);
    expect(stranger).toBeNull();
    expect(found.flatMap((plays) => plays!.map(({ entity }) => entity))).toEqual([...listeners.items]);
    expect(found.flatMap((plays) => plays!.map(({ plays }) => plays))).toEqual([...listeners.plays]);
  });

  it("refuses a build that does not exist", async () => {
    const unknown = { code: "UNKNOWN_BUILD" };
    await expect(store.readSnapshot("none")).rejects.toMatchObject(unknown);
    await expect(store.readStations("none", [1])).rejects.toMatchObject(unknown);
    await expect(store.activate("none")).rejects.toMatchObject(unknown);
  });

  it("keeps a value that spans many chunks", async () => {
    const column = Float64Array.from({ length: 300_001 }, (_, at) => at / 7).subarray(1);
    const value = {
      deep: { column, empty: new Uint8Array(0) },
      text: "é".repeat(500_000),
      list: [Int32Array.of(-1)],
    };
    await writeBlob(store.database.write, "blob", value);
    expect(await readBlob(store.database, "blob")).toEqual(value);
  });
});

describe("the analysts' view", () => {
  it("shows the active build alone, each link once, and nothing else on its nodes", async () => {
    const rows = await runCypher<{ type: string; links: number }>(
      "MATCH (:Format|Station|Genre|Artist|Track)-[link]->() RETURN type(link) AS type, count(*) AS links",
    );
    expect(rows.map(({ type }) => type).sort()).toEqual([...LINK_KIND_NAMES, "PERFORMED_BY"].sort());
    const total = rows.reduce((sum, { links }) => sum + links, 0);
    expect(total).toBe(written.links.items.length + entities.performers.items.length);
  });

  it("lists a node's public label first", async () => {
    const rows = await runCypher(
      "MATCH (n:Format|Station|Genre|Artist|Track) RETURN DISTINCT labels(n)[0] AS kind",
    );
    expect(new Set(rows.map(({ kind }) => kind))).toEqual(new Set(KINDS));
  });

  it("puts key, name and vector on the nodes", async () => {
    const rows = await runCypher(
      "MATCH (n:Station) RETURN n.key AS key, n.name AS name, n.embedding AS embedding ORDER BY key",
    );
    const embedding = [...written.embedding.vectors.subarray(station * 15, station * 15 + 15)];
    expect(rows).toHaveLength(4);
    expect(rows[0]).toEqual({ key: entities.keys[station], name: entities.names[station], embedding });
  });

  it.each([
    [
      "SPINS_TRACK",
      "l.spins IS :: INTEGER AND l.days IS :: INTEGER AND l.posteriorAlpha = l.priorAlpha + l.spins AND l.posteriorBeta = l.priorBeta + l.days",
    ],
    [
      "FEATURES_TRACK",
      "l.trials IS :: INTEGER AND l.successes IS :: INTEGER AND l.source = p.source AND l.posteriorAlpha = l.priorAlpha + l.successes AND abs(l.posteriorBeta - l.priorBeta - l.trials + l.successes) < 1e-9",
    ],
    [
      "SPINS_ARTIST|FEATURES_ARTIST",
      "l.trackCount > 0 AND all(list IN [l.trackKeys, l.posteriorAlphas, l.posteriorBetas] WHERE size(list) = l.trackCount) AND abs(reduce(sum = 0, s IN l.trackScores | sum + s) - l.score) < 1e-9",
    ],
  ])("stores numbers that agree on every %s", async (types, agrees) => {
    const holds = `${agrees} AND l.score >= l.threshold AND l.priorBeta = p.priorBeta`;
    expect(
      await runCypher(`MATCH (p:Station|Artist)-[l:${types}]->() RETURN DISTINCT ${holds} AS holds`),
    ).toEqual([{ holds: true }]);
  });
});
