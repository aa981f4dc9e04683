import type { EntityRef, LinkKind } from "../core/kinds.js";
import type { EvidenceSource } from "../core/links.js";
import { countsText, figure } from "./sentences.js";

/** Each cause of a gained or lost link, and its meaning. */
export const CHANGE_CAUSES = {
  counts: "Its own counts changed.",
  prior: "Its station's prior changed.",
  threshold: "Its station's threshold moved.",
  pruning: "It passes in both builds, but one of them prunes it.",
  catalogue: "The catalogue changed.",
  settings: "The score is a different quantile of the posterior.",
} as const;
export type ChangeCause = keyof typeof CHANGE_CAUSES;

export interface NamedRef extends EntityRef {
  name: string;
}

/** A candidate in one build. */
export interface CandidateState {
  source: EvidenceSource;
  score: number;
  threshold: number;
  /** Null for a sum over tracks. */
  counts: { hits: number; exposure: number } | null;
}

export interface LinkChange {
  change: "gained" | "lost";
  kind: LinkKind;
  cause: ChangeCause;
  /** As the build that has the link knows them. */
  parent: NamedRef;
  child: NamedRef;
  /** Null where that build has no such candidate, and for a catalogue link. */
  before: CandidateState | null;
  after: CandidateState | null;
}

function stateText(state: CandidateState | null): string {
  if (!state) return "not a candidate";
  const { source, score, threshold, counts } = state;
  const [shown, bar] = [figure(score, threshold), figure(threshold, score)];
  const judged =
    shown === bar ? `score ${figure(score)}, tied with the threshold` : `score ${shown} against ${bar}`;
  return counts ? `${countsText(source, counts.hits, counts.exposure)}, ${judged}` : judged;
}

/** One change in words. */
export function changeSummary({ change, cause, parent, child, before, after }: LinkChange): string {
  const figures = before || after ? ` Before: ${stateText(before)}. After: ${stateText(after)}.` : "";
  return `${parent.name} ${change} ${child.name}. ${CHANGE_CAUSES[cause]}${figures}`;
}
