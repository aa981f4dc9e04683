import { z } from "zod";
import type { GraphEditor } from "../../graph/editor.js";
import type { Tie } from "../../graph/provisional.js";
import { artists, ref } from "../fields.js";
import { builtCorrection, standingMerge, unrenamed, wasMergedAway, wasRejoined } from "../identity.js";
import type { Ruling } from "../rule-set.js";
import { ruleStatus, type Target } from "../rule.js";
import {
  listed,
  named,
  refOf,
  requireArtists,
  requireTarget,
  resolve,
  resolveEach,
  targetOf,
} from "../targets.js";
import type { RuleKind } from "./kind.js";

/** `previous` is what the logs say. It lets an undo take effect in a build that was made with the correction. */
export type Performers = { type: "performers"; entity: Target; artists: Target[]; previous: Target[] };

const request = z.object({ type: z.literal("performers"), entity: ref, artists: artists.min(1) });

/**
 * A performer that this build lacks becomes provisional, so that its credit and any block on it still hold. One whose
 * own addition has expired stays away.
 */
export function addMissingArtists(
  { graph, rules }: Ruling<GraphEditor>,
  artists: readonly Target[],
  ties: readonly Tie[],
): void {
  for (const artist of artists.filter((target) => resolve(graph, target) === undefined)) {
    const addition = rules.of("add", artist).at(-1);
    if (!addition || ruleStatus(addition, rules.now) !== "expired") graph.add(unrenamed(rules, artist), ties);
  }
}

export const performers: RuleKind<Performers, typeof request> = {
  meaning: "Corrects who performs a track.",
  request,
  draft(asked, present) {
    const { graph } = present;
    const entity = requireTarget(graph, asked.entity, "entity", ["Track"]);
    const track = resolve(graph, entity)!;
    const logged = (graph.isProvisional(track) ? graph : graph.asBuilt).performers(track);
    const previous =
      builtCorrection<Performers>(present, "performers", entity)?.previous ??
      logged.map((artist) => targetOf(graph, artist));
    return { ...asked, entity, artists: requireArtists(graph, asked.artists), previous };
  },
  others: ({ artists }) => artists,
  describe: ({ entity, artists }) => `Credit ${named(entity)} to ${listed(artists)}.`,
  toRow: ({ artists }) => ({ value: JSON.stringify(artists.map(refOf)) }),
  fromRow: (row) => ({ entity: row.entity(), artists: row.json() }),
  steps: {
    addEntities(action, editing) {
      const entity = resolve(editing.graph, action.entity);
      if (entity !== undefined) addMissingArtists(editing, action.artists, [{ entity, weight: 1 }]);
    },
    amend(action, editing) {
      const track = resolve(editing.graph, action.entity);
      const artists = resolveEach(editing.graph, action.artists);
      if (track !== undefined && artists.length > 0 && !wasMergedAway(editing, action.entity))
        editing.graph.credit(track, artists);
    },
  },
  correction: ({ entity, artists }, present) =>
    standingMerge(present.rules, entity) || wasRejoined(present, entity)
      ? undefined
      : { type: "performers", trackKey: entity.key, artistKeys: artists.map(({ key }) => key) },
  reverse: (action) => ({ ...action, artists: action.previous }),
  holds: (action, track, { graph }) =>
    graph.performers(track).join() === resolveEach(graph, action.artists).join(),
  preview: () => ({ notes: [] }),
};
