import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { FORMAT_VERSION, refuseNewerFormat } from "../format.js";
import { replaceFile } from "../replace-file.js";

/** Our own record of the server. Neo4j's pid file will not do: a second start deletes it. */
export interface ServerRecord {
  port: number;
  password: string;
  /** The process last started. It may have ended, and its id may have been reused. */
  pid?: number;
}

export const OWNER_ONLY = 0o600;

export async function readRecord(folder: string): Promise<ServerRecord | undefined> {
  const path = join(folder, "server.json");
  if (!existsSync(path)) return undefined;
  const record = JSON.parse(await readFile(path, "utf8")) as ServerRecord & { formatVersion: number };
  refuseNewerFormat(path, record.formatVersion);
  return record;
}

export async function writeRecord(folder: string, record: ServerRecord): Promise<void> {
  const text = JSON.stringify({ ...record, formatVersion: FORMAT_VERSION });
  await replaceFile(join(folder, "server.json"), (draft) =>
    writeFile(draft, text, { mode: OWNER_ONLY, flush: true }),
  );
}
