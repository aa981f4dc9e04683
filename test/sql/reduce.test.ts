import { mkdirSync, readFileSync } from "node:fs";
import { DuckDBInstance } from "@duckdb/node-api";
import { expect, it } from "vitest";
import { packagePath } from "../../src/core/package-path.js";
import { scratchFolder } from "../support/cli.js";
import { linksBothWays, WINDOW } from "./compare-links.js";

async function reduceOnDuckDb(raw: string, out: string): Promise<void> {
  const database = await (await DuckDBInstance.create()).connect();
  await database.run("SET TimeZone = 'UTC'");
  await database.run(
    `CREATE VIEW lookback AS SELECT DATE '${WINDOW.firstDay}' AS first_day, DATE '${WINDOW.lastDay}' AS last_day`,
  );
  for (const name of ["spins", "artist-stations", "listens"]) {
    mkdirSync(`${out}/${name}`, { recursive: true });
    // Every row is there twice, as after an export that overlaps the one before.
    await database.run(
      `CREATE VIEW raw_${name.replace("-", "_")} AS FROM '${raw}/${name}.csv' UNION ALL FROM '${raw}/${name}.csv'`,
    );
    await database.run(
      `COPY (${readFileSync(packagePath(`sql/${name}.sql`), "utf8")}) TO '${out}/${name}/part.csv'`,
    );
  }
  database.closeSync();
}

it("gives the same links and scores from the queries' counts as from the raw logs", async () => {
  const { raw, reduced } = await linksBothWays(scratchFolder(), 20_000, reduceOnDuckDb);
  expect(raw.items.length).toBeGreaterThan(1000);
  expect(reduced).toEqual(raw);
});
