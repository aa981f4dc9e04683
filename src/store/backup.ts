import { createHash, randomUUID } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { z } from "zod";
import type { Registry } from "../core/entities.js";
import { HorotoneError } from "../core/errors.js";
import type { RefText } from "../core/kinds.js";
import { RULE_FORMAT } from "../editorial/rule.js";
import type { Database } from "./database.js";
import { FORMAT_VERSION, refuseNewerFormat } from "./format.js";
import { Lease } from "./lease.js";
import { readRegistry, readRegistryIfWhole, writeRegistry } from "./registry.js";
import { replaceFile } from "./replace-file.js";

const FORMAT = "horotone-backup";

/** All that cannot be rebuilt from the logs. Rules and audit entries are their nodes' properties, verbatim. */
export interface Backup {
  rules: { formatVersion: number }[];
  audit: object[];
  registry: [RefText, string][];
}

export interface BackupCounts {
  rules: number;
  auditEntries: number;
  redirects: number;
}

const header = z.looseObject({ format: z.literal(FORMAT), formatVersion: z.int() });

/** Sorting makes the checksum hold for a file that a JSON formatter has been over. */
function sortKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

function checksum(contents: unknown): string {
  return createHash("sha256")
    .update(JSON.stringify(contents ?? null, sortKeys))
    .digest("hex");
}

export async function writeBackup(database: Database, path: string): Promise<BackupCounts> {
  const [{ rules, audit }] = await database.read<Omit<Backup, "registry">>("backup/read");
  const contents: Backup = { rules, audit, registry: [...(await readRegistry(database))] };
  const file = {
    format: FORMAT,
    formatVersion: FORMAT_VERSION,
    createdAt: new Date(),
    sha256: checksum(contents),
    contents,
  };
  await replaceFile(path, (draft) => writeFile(draft, `${JSON.stringify(file)}\n`, { flush: true }));
  return { rules: rules.length, auditEntries: audit.length, redirects: contents.registry.length };
}

/** The checksum stands in for checking each rule: only what a database once held can get into one. */
export async function readBackup(path: string): Promise<Backup> {
  let file: z.infer<typeof header>;
  try {
    file = header.parse(JSON.parse(new TextDecoder().decode(await readFile(path))));
  } catch (cause) {
    const reason = (cause as NodeJS.ErrnoException).syscall
      ? (cause as Error).message
      : "it is not the UTF-8 JSON that `horotone backup` writes";
    throw new HorotoneError("BAD_INPUT_FILE", `Cannot restore ${path}: ${reason}.`, { cause });
  }
  refuseNewerFormat(path, file.formatVersion);
  if (file.sha256 !== checksum(file.contents)) {
    throw new HorotoneError(
      "BAD_INPUT_FILE",
      `Cannot restore ${path}: it was edited or damaged, since its checksum is wrong.`,
    );
  }
  const backup = file.contents as Backup;
  for (const rule of backup.rules) refuseNewerFormat(`A rule in ${path}`, rule.formatVersion, RULE_FORMAT);
  return backup;
}

/** Adds what the database lacks, all or nothing, and returns how much that was. Where both have a key, the database wins. */
export function restoreBackup(database: Database, { rules, audit, registry }: Backup): Promise<BackupCounts> {
  return Lease.hold(database, async (lease) => {
    const present: Registry = (await readRegistryIfWhole(database)) ?? new Map();
    const merged = new Map([...registry, ...present]);
    const registryOwner = `restore-${randomUUID()}`;
    await writeRegistry(lease.write, registryOwner, merged);
    let added: Omit<BackupCounts, "redirects"> | undefined;
    await lease.transaction(async (run) => {
      const [counts] = await run<BackupCounts>("backup/restore", { rules, audit, registryOwner });
      // A retry after a commit whose reply was lost finds nothing more to add.
      added ??= counts;
    });
    await lease.write("delete/registries");
    return { ...added!, redirects: merged.size - present.size };
  });
}

export function countsText({ rules, auditEntries, redirects }: BackupCounts): string {
  return `rules: ${rules}, audit entries: ${auditEntries}, key redirects: ${redirects}`;
}
