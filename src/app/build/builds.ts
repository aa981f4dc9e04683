import type { BuildRecord } from "../../core/build.js";
import { HorotoneError } from "../../core/errors.js";
import type { BuildReader } from "../../core/store.js";
import { diffBuilds, type BuildDiff } from "../../provenance/diff.js";

export type ListedBuild = BuildRecord & { active: boolean };

/** Finished builds, newest first. */
export async function listBuilds(store: BuildReader): Promise<ListedBuild[]> {
  const [{ activeBuildId }, builds] = await Promise.all([store.state(), store.listBuilds()]);
  return builds.map((build) => ({ ...build, active: build.id === activeBuildId }));
}

export async function activeRecord(store: BuildReader): Promise<BuildRecord | undefined> {
  return (await listBuilds(store)).find(({ active }) => active);
}

/** The build that a user names: by its id, as `active`, or as `previous`, the one that was active when that was made. */
export async function namedBuild(store: BuildReader, name: string): Promise<ListedBuild> {
  const builds = await listBuilds(store);
  const active = builds.find((build) => build.active);
  const wanted = name === "active" ? active?.id : name === "previous" ? active?.basedOn : name;
  const found = builds.find(({ id }) => id === wanted);
  if (found) return found;
  const known =
    builds.length > 0
      ? `The stored builds are ${builds.map(({ id }) => id).join(", ")}.`
      : "Run `horotone build` first.";
  const isPruned = name === "previous" && wanted;
  const problem = isPruned
    ? `The previous build, ${wanted}, has been pruned.`
    : `There is no build ${JSON.stringify(name)}.`;
  throw new HorotoneError("UNKNOWN_BUILD", `${problem} ${known}`);
}

export async function compareBuilds(
  store: BuildReader,
  from: BuildRecord,
  to: BuildRecord,
): Promise<BuildDiff> {
  const [before, after] = await Promise.all(
    [from, to].map(async ({ id, settings }) => {
      const { entities, linkSet } = await store.readLinks(id);
      return { entities, linkSet, settings };
    }),
  );
  return diffBuilds(before, after, await store.readRegistry());
}
