import { cached } from "../../core/cached.js";
import type { Entities } from "../../core/entities.js";
import { KINDS } from "../../core/kinds.js";
import { rowsFrom, type Rows } from "../../core/rows.js";
import type { Identities } from "./resolve.js";
import type { Draft } from "./roster.js";

const indexesOf = (drafts: Iterable<Draft> = []): number[] => Array.from(drafts, ({ index }) => index);

/** Lays the drafts out in columns. `plays` has what was counted directly, and gains what is summed from it. */
export function toEntities(
  identities: Identities,
  plays: Float64Array,
): { entities: Entities; catalogue: Rows } {
  const drafts = identities.drafts.slice(0, identities.entityCount);
  const kindOffsets = new Uint32Array(KINDS.length + 1);
  const songs = new Uint32Array(drafts.length);
  const firstVersions = new Map<Draft, Map<string, number>>();
  for (const { kind, index, performers, song } of drafts) {
    kindOffsets.fill(index + 1, KINDS.indexOf(kind) + 1);
    const versions = performers && song ? cached(firstVersions, performers[0], () => new Map()) : undefined;
    songs[index] = versions ? cached(versions, song, () => index) : index;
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
      songs,
      details: drafts.map(({ details }) => details),
    },
    catalogue: rowsFrom(
      drafts.map((draft) => indexesOf(identities.members.get(draft)).sort((a, b) => a - b)),
    ),
  };
}
