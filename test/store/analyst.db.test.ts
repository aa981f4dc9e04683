import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import type { Snapshot } from "../../src/core/build.js";
import { vectorOf } from "../../src/core/embedding.js";
import { kindRange } from "../../src/core/entities.js";
import { Outcome } from "../../src/core/links.js";
import { readWord2vec } from "../../src/embedding/word2vec-file.js";
import { distance } from "../../src/math/ball.js";
import { bindQuery, namedQueries } from "../../src/store/analyst/named-queries.js";
import { runQuery } from "../../src/store/analyst/run-query.js";
import type { Store } from "../../src/store/open-store.js";
import { cliJson, runCli, scratchFolder } from "../support/cli.js";
import { neo4jEnvironment, openTestStore, runCypher, wipeDatabase } from "../support/neo4j.js";
import { syntheticEvidence, writeBuild } from "./synthetic-build.js";

const evidence = syntheticEvidence(1);
const { entities, linkSet } = evidence;
const station = kindRange(entities, "Station").start;
const env = neo4jEnvironment();
const LIMITS = { timeoutSeconds: 30, maxRows: 10_000 };
let store: Store;
let written: Snapshot;

async function rowsOf(query: string, ...assignments: string[]) {
  const { columns, rows } = await runQuery(store.database, bindQuery(query, assignments), LIMITS);
  return rows.map((row) => Object.fromEntries(columns.map((column, at) => [column, row[at] as never])));
}

beforeAll(async () => {
  await wipeDatabase();
  store = await openTestStore();
  await store.withBuildLock(async (writer) => {
    written = await writeBuild(writer, "one", evidence);
    await writer.activate("one");
  });
});
afterAll(() => store.close());

describe("named queries", () => {
  it.each(namedQueries().map(({ name }) => name))(
    "%s gives full rows as it stands in its file",
    async (name) => {
      const rows = await rowsOf(name);
      expect(rows.length).toBeGreaterThan(0);
      expect(rows.flatMap(Object.values)).not.toContain(null);
    },
  );

  it("traces a link to its fit, window, files, build and rejected siblings", async () => {
    const { offsets, outcomes, items } = linkSet.candidates;
    const own = outcomes.subarray(offsets[station], offsets[station + 1]);
    const child = items[offsets[station] + own.indexOf(Outcome.linked)];
    const rows = await rowsOf(
      "link-provenance",
      `parent=${entities.names[station]}`,
      `child=${entities.keys[child]}`,
    );
    expect(rows).toMatchObject([
      {
        type: "SPINS_TRACK",
        priorFit: linkSet.fits.get(station)!.priorFit,
        windowFrom: "2026-01-01",
        sourceFiles: ["spins.csv"],
        build: "one",
        rejectedSiblings: own.filter((outcome) => outcome !== Outcome.linked).length,
      },
    ]);
  });

  it("lists a station's near misses, the closest first", async () => {
    const { offsets, scores } = linkSet.candidates;
    const { trackThreshold } = linkSet.fits.get(station)!;
    const missed = scores
      .slice(offsets[station], offsets[station + 1])
      .filter((score) => score <= trackThreshold);
    const rows = await rowsOf("near-misses", `parent=${entities.keys[station]}`, "limit=3");
    expect(rows.map(({ score }) => score)).toEqual([...missed.sort().reverse().subarray(0, 3)]);
  });

  it("computes the Poincaré distance", async () => {
    const seed = kindRange(entities, "Artist").start;
    const [nearest] = await rowsOf("nearest-artists", `artist=${entities.keys[seed]}`);
    const [u, v] = [seed, entities.keys.indexOf(nearest.key)].map((entity) =>
      vectorOf(written.embedding, entity),
    );
    expect(nearest.distance).toBeCloseTo(distance(u, v), 10);
  });

  it("splits an artist link into shares that add up to one", async () => {
    const rows = await rowsOf("artist-link-tracks");
    expect(rows.reduce((sum, { share }) => sum + share, 0)).toBeCloseTo(1, 10);
  });

  it.each([
    [["no-such-query"], /no query named/],
    [["near-misses", "station=x"], /takes: parent, limit/],
    [["near-misses", "limit=1 MATCH (n)"], /whole number/],
    [["RETURN 1", "oops"], /name=value/],
  ])("refuses %j", async ([query, ...assignments], message) => {
    await expect(rowsOf(query, ...assignments)).rejects.toThrow(message);
  });
});

describe("horotone cypher", () => {
  it("prints JSON with plain values", async () => {
    const query =
      "MATCH (s:Station) RETURN count(s) AS n, date('2026-01-02') AS day, $id AS id, head(collect(s)) AS s LIMIT $one";
    expect(await cliJson(["cypher", query, "--param", "id=007", "--param", "one=1"], env)).toMatchObject([
      { n: 4, day: "2026-01-02", id: "007", s: { buildId: "one" } },
    ]);
  });

  it("keeps formulas out of CSV, and negative numbers in", async () => {
    const { stdout } = await runCli(
      ["cypher", "RETURN '=1+1' AS a, -2 AS b, false AS c, [1, 2] AS d", "--csv"],
      env,
    );
    expect(stdout).toBe(`a,b,c,d\n'=1+1,-2,false,"[1,2]"\n`);
  });

  it.each([
    "CREATE (:Thing)",
    "MATCH (n:Station) SET n.name = ''",
    "CALL db.createLabel('Thing')",
    "DROP INDEX horotone_track_key",
    "CREATE USER someone SET PASSWORD 'long enough'",
    "UNWIND [1] AS x CALL { CREATE (:Thing) } IN TRANSACTIONS",
  ])("refuses the write %s", async (query) => {
    await expect(rowsOf(query)).rejects.toMatchObject({ code: "BAD_USER_INPUT" });
    expect(await runCypher("MATCH (n) WHERE n:Thing OR n.name = '' RETURN n")).toEqual([]);
  });

  it("stops a query that runs too long or gives too much", async () => {
    const endless = "UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b MATCH (s:Station) RETURN";
    const limited = runQuery(store.database, bindQuery(`${endless} count(*)`, []), {
      ...LIMITS,
      timeoutSeconds: 0.1,
    });
    await expect(limited).rejects.toThrow(/more than 0.1 s/);
    await expect(rowsOf(`${endless} a`)).rejects.toThrow(/more than 10000 rows/);
  });
});

it("exports the links and vectors that Cypher sees", async () => {
  const folder = join(scratchFolder(), "new folder");
  await cliJson(["export", "--out", folder], env);
  const duckdb = await (await DuckDBInstance.create()).connect();
  const read = async (sql: string, file: string) =>
    (await duckdb.runAndReadAll(sql, [join(folder, file)])).getRowObjectsJS();
  const numbers = [
    "score",
    "threshold",
    "spins",
    "days",
    "trials",
    "successes",
    "priorAlpha",
    "posteriorBeta",
    "trackCount",
  ];
  const exported = await read(
    `SELECT type, parentKey, childKey, ${numbers.map((name) => `${name}::DOUBLE AS ${name}`).join()} FROM read_parquet($1) ORDER BY 1, 2, 3`,
    "links.parquet",
  );
  const stored = await runCypher(
    `MATCH (p:Format|Station|Genre|Artist)-[l]->(c)
     RETURN type(l) AS type, p.key AS parentKey, c.key AS childKey, ${numbers.map((name) => `l.${name} AS ${name}`).join()}
     ORDER BY type, parentKey, childKey`,
  );
  expect(exported).toEqual(stored);

  const vectors = await read("SELECT embedding FROM read_parquet($1)", "vectors.parquet");
  expect(vectors.flatMap(({ embedding }) => embedding as number[])).toEqual([...written.embedding.vectors]);
  const word2vec = await readWord2vec(join(folder, "vectors.txt"));
  expect(word2vec.embedding).toEqual(written.embedding);
  expect(word2vec.names[station]).toBe(`Station:${entities.keys[station]}`);
});
