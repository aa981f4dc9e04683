import { setImmediate as nextTurn } from "node:timers/promises";
import { cached } from "../core/cached.js";
import { kindOf, type Entities, type Registry } from "../core/entities.js";
import { LINK_KIND_NAMES, linkKindBetween, refText, type LinkKind } from "../core/kinds.js";
import { Outcome } from "../core/links.js";
import { DiffSide, type ComparedBuild, type Located, type Rejudged } from "./diff-side.js";
import { CHANGE_CAUSES, type ChangeCause, type LinkChange } from "./link-change.js";

/** Links between entities that have since been merged count once. */
export interface BuildDiff {
  kept: number;
  gained: number;
  lost: number;
  byCause: { cause: ChangeCause; gained: number; lost: number }[];
  byKind: { kind: LinkKind; gained: number; lost: number }[];
  /** Every gained and lost link, grouped by parent. */
  changes: LinkChange[];
}

/** Numbers each entity by the key that it has today, adding to `known`. */
function identify(entities: Entities, registry: Registry, known: Map<string, number>): Uint32Array {
  return Uint32Array.from(entities.keys, (key, entity) => {
    const kind = kindOf(entities, entity);
    const today = refText({ kind, key: registry.get(refText({ kind, key })) ?? key });
    return cached(known, today, () => known.size);
  });
}

type Attribution = (before: Located | undefined, after: Located | undefined) => ChangeCause;

/**
 * Finds causes for the changes of one parent, by judging its new counts again under its old prior. A link that
 * changes even so is put down to its own counts or to the threshold, whichever moved further its way. One that does
 * not is put down to the prior, unless it also takes the new quantile.
 */
function attribution(from: DiffSide, to: DiffSide): Attribution {
  const rejudged = new Map<string, ((candidate: Located) => Rejudged)[]>();
  return (before, after) => {
    if ([before, after].some((side) => side?.table.outcomes[side.at] === Outcome.pruned)) return "pruning";
    const [old, now] = [before && from.state(before), after && to.state(after)];
    if (!old && !now) return "catalogue";
    if (!before || !after || !old || !now || old.source !== now.source) return "counts";

    const [withOldPrior, withNewPrior] = cached(rejudged, `${before.parent} ${after.parent}`, () =>
      [from.build.linkSet.fits.get(before.parent)!, to.build.linkSet.fits.get(after.parent)!].map((fit) =>
        to.rejudge(after.parent, fit, from.build.settings.scoreQuantile),
      ),
    ).map((verdictOn) => verdictOn(after));
    const outcome = after.table.outcomes[after.at];
    if (withOldPrior.outcome !== outcome) return withNewPrior.outcome === outcome ? "prior" : "settings";
    const direction = outcome === Outcome.linked ? 1 : -1;
    const ownMove = direction * (withOldPrior.score - old.score);
    const thresholdMove = direction * (old.threshold - withOldPrior.threshold);
    return ownMove > Math.max(0, thresholdMove) ? "counts" : "threshold";
  };
}

function tally(
  changes: LinkChange[],
  counts: (change: LinkChange) => boolean,
): { gained: number; lost: number } {
  const totals = { gained: 0, lost: 0 };
  for (const change of changes) if (counts(change)) totals[change.change]++;
  return totals;
}

/** Every link that one build has and the other lacks, with its cause. `registry` matches keys that have changed. */
export async function diffBuilds(
  fromBuild: ComparedBuild,
  toBuild: ComparedBuild,
  registry: Registry,
): Promise<BuildDiff> {
  const known = new Map<string, number>();
  const identities = [fromBuild, toBuild].map(({ entities }) => identify(entities, registry, known));
  const from = new DiffSide(fromBuild, identities[0], known.size);
  const to = new DiffSide(toBuild, identities[1], known.size);

  const changes: LinkChange[] = [];
  let kept = 0;
  for (let identity = 0; identity < known.size; identity++) {
    const [oldLinks, newLinks] = [from.linksFrom(identity), to.linksFrom(identity)];
    if (oldLinks.size + newLinks.size === 0) continue;
    // A server goes on answering while it compares large builds.
    await nextTurn();
    const causeOf = attribution(from, to);
    const record = (change: LinkChange["change"], before?: Located, after?: Located): void => {
      const [side, link] = change === "gained" ? [to, after!] : [from, before!];
      const [parent, child] = [side.ref(link.parent), side.ref(link.table.items[link.at])];
      changes.push({
        change,
        kind: linkKindBetween(parent.kind, child.kind)!,
        cause: causeOf(before, after),
        parent,
        child,
        before: before ? from.state(before) : null,
        after: after ? to.state(after) : null,
      });
    };
    for (const [child, link] of newLinks) {
      if (oldLinks.has(child)) kept++;
      else record("gained", from.candidate(identity, child), link);
    }
    for (const [child, link] of oldLinks)
      if (!newLinks.has(child)) record("lost", link, to.candidate(identity, child));
  }

  const causes = Object.keys(CHANGE_CAUSES) as ChangeCause[];
  return {
    kept,
    ...tally(changes, () => true),
    byCause: causes.map((cause) => ({ cause, ...tally(changes, (change) => change.cause === cause) })),
    byKind: LINK_KIND_NAMES.map((kind) => ({ kind, ...tally(changes, (change) => change.kind === kind) })),
    changes,
  };
}
