import { useApi } from "../api/hooks.js";
import { BuildsDocument } from "../generated/graphql.js";

/** The builds' names by their ids, newest first, for a select. */
export function useBuildOptions(): Record<string, string> {
  const builds = useApi(BuildsDocument, {}).data?.builds ?? [];
  return Object.fromEntries(builds.map(({ id, key, active }) => [id, active ? `${key} (active)` : key]));
}
