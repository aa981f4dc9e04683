import { readFileSync } from "node:fs";
import type { QueryResult } from "neo4j-driver";
import { cached } from "../../core/cached.js";
import { packagePath } from "../../core/package-path.js";

/** Numbers travel as floats, so a statement wraps counts and limits in `toInteger`. */
export type Parameters = Record<string, unknown>;

/** Runs `cypher/<name>.cypher` and returns its rows, with integers as plain numbers. */
export type Run = <Row = Record<string, unknown>>(name: string, parameters?: Parameters) => Promise<Row[]>;

const statements = new Map<string, string>();

export function statement(name: string): string {
  return cached(statements, name, () => readFileSync(packagePath(`cypher/${name}.cypher`), "utf8"));
}

/** Runs statements in a session or a transaction. */
export function runIn(target: { run(text: string, parameters?: Parameters): Promise<QueryResult> }): Run {
  return async <Row>(name: string, parameters?: Parameters) =>
    (await target.run(statement(name), parameters)).records.map((record) => record.toObject() as Row);
}
