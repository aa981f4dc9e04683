import type { BuildRecord } from "../core/build.js";
import { HorotoneError } from "../core/errors.js";
import type { BuildReader } from "../core/store.js";

export async function activeRecord(store: BuildReader): Promise<BuildRecord | undefined> {
  const { activeBuildId } = await store.state();
  return (await store.listBuilds()).find(({ id }) => id === activeBuildId);
}

/** The build that a user names: by its id, as `active`, or as `previous`, the one that the active build replaced. */
export async function findBuild(store: BuildReader, name: string): Promise<BuildRecord> {
  const [{ activeBuildId }, builds] = await Promise.all([store.state(), store.listBuilds()]);
  const active = builds.find(({ id }) => id === activeBuildId);
  const wanted = name === "active" ? activeBuildId : name === "previous" ? active?.basedOn : name;
  const found = builds.find(({ id }) => id === wanted);
  if (found) return found;
  const known =
    builds.length > 0
      ? `The stored builds are ${builds.map(({ id }) => id).join(", ")}.`
      : "Run `horotone build` first.";
  throw new HorotoneError("UNKNOWN_BUILD", `There is no build ${JSON.stringify(name)}. ${known}`);
}
