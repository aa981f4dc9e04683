import { findEntity, type Entities, type Registry } from "../core/entities.js";
import { parseRef, refText } from "../core/kinds.js";
import { readBlob, writeBlob } from "./chunks.js";
import type { Database, Run } from "./database.js";
import { readState } from "./state.js";

/**
 * Each build writes a registry, and the state node names the present one: that of the newest build ever activated.
 * It stays when its build is rolled back or deleted.
 */
export function writeRegistry(write: Run, owner: string, registry: Registry): Promise<void> {
  return writeBlob(write, `registry/${owner}`, registry);
}

function readRegistryOf(database: Database, owner: string): Promise<Registry> {
  return readBlob(database, `registry/${owner}`);
}

export async function readRegistry(database: Database): Promise<Registry> {
  const { registryOwner } = await readState(database);
  return registryOwner === null ? new Map() : readRegistryOf(database, registryOwner);
}

/** A build's own redirects, and keys issued after it led back to its entities, so that they survive a rollback. */
export async function readBuildRegistry(
  database: Database,
  buildId: string,
  entities: Entities,
): Promise<Registry> {
  const own = await readRegistryOf(database, buildId);
  const { registryOwner } = await readState(database);
  if (registryOwner === null || registryOwner === buildId) return own;

  const registry = new Map(own);
  for (const [text, laterKey] of await readRegistryOf(database, registryOwner)) {
    const { kind, key } = parseRef(text)!;
    const keyHere = own.get(text) ?? key;
    const later = refText({ kind, key: laterKey });
    if (registry.has(later) || findEntity(entities, { kind, key: laterKey }) !== undefined) continue;
    if (findEntity(entities, { kind, key: keyHere }) !== undefined) registry.set(later, keyHere);
  }
  return registry;
}
