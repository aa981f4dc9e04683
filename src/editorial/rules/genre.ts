import { z } from "zod";
import type { GraphEditor } from "../../graph/editor.js";
import type { Graph } from "../../graph/graph.js";
import { builtGroups, primaryGroups } from "../../graph/groups.js";
import { closestNamed } from "../../graph/lookup.js";
import { derivedKey } from "../../text/names.js";
import { name, ref } from "../fields.js";
import { builtCorrection, standingMerge, unrenamed, wasMergedAway, wasRejoined } from "../identity.js";
import type { Ruling } from "../rule-set.js";
import type { Target } from "../rule.js";
import { named, requireTarget, resolve, targetOf } from "../targets.js";
import type { RuleKind } from "./kind.js";

/** `previous` is the catalogue's genre. It lets an undo take effect in a build that was made with the correction. */
type GenreSet = { type: "genre"; entity: Target; genre: Target | null; previous: Target | null };

const request = z.object({ type: z.literal("genre"), entity: ref, genre: name });

/** The genre that goes by this name, which need not exist yet. */
export function genreNamed(graph: Graph, name: string): Target {
  const key = derivedKey("Genre", name);
  const genre = closestNamed(graph, "Genre", name).at(0) ?? graph.find({ kind: "Genre", key });
  return genre === undefined ? { kind: "Genre", key, name, otherKeys: [] } : targetOf(graph, genre);
}

/** Creates a genre that this build lacks, beside its artist. */
export function addMissingGenre(
  { graph, rules }: Ruling<GraphEditor>,
  genre: Target | null,
  artist: number,
): void {
  if (genre && resolve(graph, genre) === undefined)
    graph.add(unrenamed(rules, genre), [{ entity: artist, weight: 1 }]);
}

/** Gives the artist a genre, or none. If she was merged away, her survivor takes it only for want of another. */
export function giveGenre(
  editing: Ruling<GraphEditor>,
  { entity: target, genre }: Pick<GenreSet, "entity" | "genre">,
  { ifUnset = false } = {},
): void {
  const { graph } = editing;
  const artist = resolve(graph, target);
  if (artist === undefined) return;
  const isDuplicate = wasMergedAway(editing, target);
  // Once a build has made her merge, she stands where that survivor does, and behind its own genre.
  const owner =
    (isDuplicate ? (graph.findExactly(target) ?? graph.asBuilt.find(target)) : undefined) ?? artist;
  ifUnset ||= isDuplicate && graph.key(owner) !== target.key;
  graph.setGenre(artist, (genre && resolve(graph, genre)) ?? null, { ifUnset, owner });
}

export const genre: RuleKind<GenreSet, typeof request> = {
  meaning: "Corrects an artist's primary genre.",
  request,
  draft(asked, present) {
    const { graph } = present;
    const entity = requireTarget(graph, asked.entity, "entity", ["Artist"]);
    const [built] = builtGroups(graph, resolve(graph, entity)!);
    const { previous } = builtCorrection<GenreSet>(present, "genre", entity) ?? {
      previous: built === undefined ? null : targetOf(graph, built),
    };
    return { ...asked, entity, genre: genreNamed(graph, asked.genre), previous };
  },
  others: ({ genre }) => [genre],
  describe: ({ entity, genre }) => `Set the genre of ${named(entity)} to ${genre?.name ?? "none"}.`,
  toRow: ({ genre }) => ({ value: genre?.name }),
  fromRow: (row) => ({ entity: row.entity(), genre: row.value }),
  steps: {
    addEntities({ entity, genre }, editing) {
      const artist = resolve(editing.graph, entity);
      if (artist !== undefined) addMissingGenre(editing, genre, artist);
    },
    amend: (action, editing) => giveGenre(editing, action),
  },
  correction({ entity, genre }, present) {
    if (!genre || wasRejoined(present, entity)) return undefined;
    // Ingest knows a duplicate by the key in its merge.
    const { key } = standingMerge(present.rules, entity)?.entity ?? entity;
    const genreName = unrenamed(present.rules, genre).name;
    return { type: "genre", artistKey: key, genreKey: genre.key, genreName };
  },
  reverse: (action) => ({ ...action, genre: action.previous }),
  holds(action, artist, { graph }) {
    const genres = primaryGroups(graph, artist);
    return genres.length === 1 && genres[0] === (action.genre && resolve(graph, action.genre));
  },
  preview: (_, __, { before, after }) => ({
    notes: [before.graph.count < after.graph.count && "That genre is new, and is created."],
  }),
};
