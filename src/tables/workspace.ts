import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import {
  DuckDBInstance,
  type DuckDBAppender,
  type DuckDBConnection,
  type DuckDBDataChunk,
} from "@duckdb/node-api";

/** What DuckDB may hold in memory before it spills to the scratch folder. */
const MEMORY_LIMIT = "1GB";

/** Joins the cells of a row into one string, which crosses into JavaScript faster than several. */
export const CELL_BREAK = "\u001f";

export function sqlText(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

export function sqlJoined(cells: string[]): string {
  return `concat(${cells.join(`, '${CELL_BREAK}', `)})`;
}

/** A DuckDB connection and a scratch folder, for the length of one ingest. */
export class Workspace {
  private scratchFiles = 0;

  constructor(
    readonly connection: DuckDBConnection,
    private readonly folder: string,
  ) {}

  scratchPath(): string {
    return join(this.folder, `copy-${this.scratchFiles++}`);
  }

  async rows<Row>(sql: string): Promise<Row[]> {
    return (await this.connection.runAndReadAll(sql)).getRowObjectsJS() as Row[];
  }

  /** Fills a table with the rows that `append` gives. */
  async fill(name: string, append: (table: DuckDBAppender) => void): Promise<void> {
    const table = await this.connection.createAppender(name);
    append(table);
    table.closeSync();
  }

  /** Streams a result, so that only one chunk of it is in JavaScript's memory. */
  async eachChunk(sql: string, visit: (chunk: DuckDBDataChunk) => Promise<void> | void): Promise<void> {
    const result = await this.connection.stream(sql);
    try {
      for await (const chunk of result) await visit(chunk);
    } finally {
      result.closeSync();
    }
  }

  async eachRow<Row extends unknown[]>(sql: string, visit: (row: Row) => void): Promise<void> {
    await this.eachChunk(sql, (chunk) => chunk.visitRows((row) => visit(row as Row)));
  }
}

export async function withWorkspace<Result>(
  parentFolder: string,
  threads: number,
  work: (workspace: Workspace) => Promise<Result>,
): Promise<Result> {
  await mkdir(parentFolder, { recursive: true });
  const folder = await mkdtemp(join(parentFolder, "ingest-"));
  const instance = await DuckDBInstance.create(":memory:", {
    // Each thread needs buffers of its own, which must fit within the limit.
    threads: String(Math.min(threads, 4)),
    memory_limit: MEMORY_LIMIT,
    temp_directory: join(folder, "spill"),
    autoinstall_known_extensions: "false",
    autoload_known_extensions: "false",
  });
  const connection = await instance.connect();
  try {
    await connection.run("SET TimeZone = 'UTC'; SET Calendar = 'gregorian'");
    // DuckDB cannot tell how long a CSV file is, and would hash the log rather than the names that it is joined to.
    await connection.run("SET disabled_optimizers = 'join_order,build_side_probe_side'");
    return await work(new Workspace(connection, folder));
  } finally {
    connection.closeSync();
    instance.closeSync();
    await rm(folder, { recursive: true, force: true });
  }
}
