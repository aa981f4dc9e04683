import { findEntity, ONCE_NOTE, PART_NOTE, type Entities, type Registry } from "../core/entities.js";
import { hasCode } from "../core/errors.js";
import { parseRef, refText, type EntityRef } from "../core/kinds.js";
import { readBlob, writeBlob } from "./chunks.js";
import type { Database, Run } from "./database.js";
import type { Lease } from "./lease.js";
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

/** The present registry, or undefined if it is damaged. */
export function readRegistryIfWhole(database: Database): Promise<Registry | undefined> {
  return readRegistry(database).catch((error: unknown) =>
    hasCode(error, "BUILD_DAMAGED") ? undefined : Promise.reject(error),
  );
}

/** Without a whole registry nothing can be built, so a build that is activated lends its own. */
export async function replaceDamagedRegistry({ database, write }: Lease, buildId: string): Promise<void> {
  if (!(await readRegistryIfWhole(database))) await write("write/name-registry", { registryOwner: buildId });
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
  const keyHere = (ref: EntityRef): string | undefined =>
    [ref.key, registry.get(refText(ref))].find(
      (key) => key !== undefined && findEntity(entities, { ...ref, key }) !== undefined,
    );
  const earlier: EntityRef[][] = [];
  const present: EntityRef[][] = [];
  for (const [text, key] of (await readRegistryIfWhole(database)) ?? []) {
    const { kind, key: former } = parseRef(text)!;
    // This build has the entity whole, and a block made on it must later cover the part too.
    if (former.startsWith(PART_NOTE)) continue;
    const [redirects, alias] = former.startsWith(ONCE_NOTE)
      ? [earlier, former.slice(ONCE_NOTE.length)]
      : [present, former];
    redirects.push([key, alias].map((each) => ({ kind, key: each })));
  }
  for (const later of [earlier, present]) {
    // First the keys that replaced this build's, and then those that were issued and replaced in between.
    for (const [from, to] of [...later, ...later.map((pair) => pair.toReversed())]) {
      const key = keyHere(from) === undefined && !registry.has(refText(from)) ? keyHere(to) : undefined;
      if (key !== undefined) registry.set(refText(from), key);
    }
  }
  return registry;
}
