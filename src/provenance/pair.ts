import type { BuildRecord, StationEvidence } from "../core/build.js";
import type { OutsideWindow } from "../core/counts.js";
import type { Graph } from "../graph/graph.js";
import type { EntityRef } from "../core/kinds.js";
import type { Rows } from "../core/rows.js";
import type { LinkExplanation } from "./explanation.js";

/** What an explanation reads of a build. */
export interface Sources {
  graph: Graph;
  build: BuildRecord;
  /** The parent's station and those of entities merged into it. */
  stations: StationEvidence[];
  /** What they played only outside the window, which a parent with no station may have too. */
  outside: OutsideWindow[];
  /** Every catalogue link, pruned or not. Needed only where the build prunes. */
  catalogue?: Rows;
}

/** One end of the pair in question. */
export interface End extends EntityRef {
  /** Undefined if the build does not have it. */
  entity: number | undefined;
  /** The build's own entities that it stands for: itself and those merged into it. */
  members: number[];
  label: string;
}

export interface Pair extends Sources {
  parent: End;
  child: End;
}

/** What one stage concludes about a pair. `reason` completes "A links to B: " or "A does not link to B: ". */
export type Finding = Pick<LinkExplanation, "outcome"> &
  Partial<Pick<LinkExplanation, "evidence" | "outsideWindow">> & { reason: string };

/** A track that the build lacks may still have a name among the plays that the window left out. */
function unknownLabel({ kind, key }: EntityRef, outside: OutsideWindow[]): string {
  const title = outside.map(({ trackKeys, trackNames }) => trackNames[trackKeys.indexOf(key)]).find(Boolean);
  return kind === "Track" && title ? `“${title}”` : `${kind} ${JSON.stringify(key)}`;
}

export function endOf(graph: Graph, ref: EntityRef, outside: OutsideWindow[] = []): End {
  const entity = graph.find(ref);
  if (entity === undefined) return { ...ref, entity, members: [], label: unknownLabel(ref, outside) };
  return { ...ref, entity, members: graph.builtMembers(entity), label: graph.label(entity) };
}
