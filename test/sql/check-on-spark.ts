// Shows that sql/ gives the same links on local Spark: npx tsx test/sql/check-on-spark.ts [a python with pyspark]
import { deepStrictEqual } from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { packagePath } from "../../src/core/package-path.js";
import { linksBothWays, WINDOW } from "./compare-links.js";

const ROWS = 200_000;
const python = process.argv[2] ?? "python3";
const env = { ...process.env, SPARK_LOCAL_IP: "127.0.0.1" };
const folder = await mkdtemp(join(tmpdir(), "horotone-spark-"));
try {
  const links = await linksBothWays(folder, ROWS, (raw, out) =>
    promisify(execFile)(python, [packagePath("sql/reduce.py"), raw, out, WINDOW.firstDay, WINDOW.lastDay], {
      env,
    }),
  );
  deepStrictEqual(links.reduced, links.raw);
  console.log(
    `Spark's counts give the same ${links.raw.items.length} links and scores as ${ROWS} simulated raw rows.`,
  );
} finally {
  await rm(folder, { recursive: true });
}
