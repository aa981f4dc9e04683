import { cached } from "../../core/cached.js";
import type { Entities } from "../../core/entities.js";
import { KINDS } from "../../core/kinds.js";
import { rowsFrom, type Rows } from "../../core/rows.js";
import { untaggedIdentity } from "../../text/names.js";
import type { Identities } from "./resolve.js";
import type { Draft } from "./drafts.js";

const indexesOf = (drafts: Iterable<Draft> = []): number[] => Array.from(drafts, ({ index }) => index);

/** A title with a tag of no known meaning is still a version, if its artist also has the title without it. */
function groupSongs(drafts: Draft[]): Uint32Array {
  const firstVersions = new Map<Draft, Map<string | undefined, number>>();
  return Uint32Array.from(drafts, ({ index, name, performers, song }) => {
    if (!performers || !song) return index;
    const versions = cached(firstVersions, performers[0], () => new Map());
    return versions.get(untaggedIdentity(name)) ?? cached(versions, song, () => index);
  });
}

/** Lays the drafts out in columns. `plays` has what was counted directly, and gains what is summed from it. */
export function toEntities(
  identities: Identities,
  plays: Float64Array,
): { entities: Entities; catalogue: Rows } {
  const drafts = identities.drafts.slice(0, identities.entityCount);
  const kindOffsets = new Uint32Array(KINDS.length + 1);
  for (const { kind, index, performers } of drafts) {
    kindOffsets.fill(index + 1, KINDS.indexOf(kind) + 1);
    for (const artist of performers ?? []) plays[artist.index] += plays[index];
  }
  for (const [group, members] of identities.members) {
    for (const member of members) plays[group.index] += plays[member.index];
  }
  return {
    entities: {
      kindOffsets,
      keys: drafts.map(({ key }) => key),
      names: drafts.map(({ name }) => name),
      plays: plays.slice(0, drafts.length),
      performers: rowsFrom(drafts.map(({ performers }) => indexesOf(performers))),
      songs: groupSongs(drafts),
      details: drafts.map(({ details }) => details),
    },
    catalogue: rowsFrom(
      drafts.map((draft) => indexesOf(identities.members.get(draft)).sort((a, b) => a - b)),
    ),
  };
}
