import type { InputKind } from "../core/counts.js";
import { linkKindBetween, type EntityRef } from "../core/kinds.js";
import { Outcome } from "../core/links.js";
import { rowOf, type Rows } from "../core/rows.js";
import { isBlocked } from "../graph/blocks.js";
import { addedLink, hasBuiltLink, linkList, linksFrom } from "../graph/links.js";
import { counted } from "../text/numbers.js";
import { candidateEvidence } from "./candidate-evidence.js";
import { bestCandidate } from "./candidate.js";
import type { LinkExplanation, LinkOutcome } from "./explanation.js";
import { noCandidate } from "./no-candidate.js";
import { endOf, type End, type Finding, type Pair, type Sources } from "./pair.js";
import { evidenceText } from "./sentences.js";

const LINKING_OUTCOMES: readonly LinkOutcome[] = ["LINKED", "CATALOGUE", "ADDED", "PROVISIONAL"];

const DIRECTIONS = ["children", "parents"] as const;

function joins(rows: Rows, { parent, child }: Pair): boolean {
  return parent.members.some((from) => child.members.some((to) => rowOf(rows, from).includes(to)));
}

function performs({ graph }: Pair, artist: End, track: End): boolean {
  return track.entity !== undefined && graph.performers(track.entity).some((each) => each === artist.entity);
}

function prunedText({ graph, build, parent, child }: Pair): string {
  const survived = ({ members }: End): boolean =>
    members.some((member) =>
      DIRECTIONS.some((direction) => linkList(graph.asBuilt, member, direction).entities.length > 0),
    );
  const short = survived(parent) ? child.label : survived(child) ? parent.label : "at least one of the two";
  return `it was pruned, because ${short} has fewer than ${counted(build.settings.minLinks, "link")}.`;
}

function impossible(pair: Pair): Finding {
  const { parent, child } = pair;
  if (performs(pair, child, parent)) {
    return {
      outcome: "PERFORMER",
      reason: `${child.label} performs it, which is a fact and not one of the six links.`,
    };
  }
  const reversed = linkKindBetween(child.kind, parent.kind) ? " Ask with the two swapped." : "";
  const kinds = `${parent.kind} to ${child.kind}`.toLowerCase();
  return { outcome: "IMPOSSIBLE", reason: `no kind of link runs from ${kinds}.${reversed}` };
}

function fromCatalogue(pair: Pair): Finding {
  const { graph, catalogue, parent, child } = pair;
  const listed = `the catalogue lists that as its ${parent.kind === "Genre" ? "primary genre" : "format"}`;
  if (joins(graph.data.links, pair)) {
    return hasBuiltLink(graph, parent.entity!, child.entity!)
      ? { outcome: "CATALOGUE", reason: `${listed}.` }
      : { outcome: "CORRECTED", reason: `${listed}, but an editor corrected it.` };
  }
  if (catalogue && joins(catalogue, pair))
    return { outcome: "PRUNED", reason: `${listed}, but ${prunedText(pair)}` };
  const groups =
    child.entity === undefined
      ? []
      : linksFrom(graph, child.entity, "parents", { kind: parent.kind, includeBlocked: true });
  const others = groups.map((link) => graph.name(link.parent));
  const instead = others.length > 0 ? ` It is under ${others.join(" and ")}.` : "";
  return { outcome: "NO_DATA", reason: `${listed.replace("lists", "does not list")}.${instead}` };
}

function fromCounts(pair: Pair): Finding {
  const { graph, build, stations, parent, child } = pair;
  if (parent.entity !== undefined && parent.entity === child.entity) {
    return { outcome: "IMPOSSIBLE", reason: "a seed artist is left out of its own station's artists." };
  }
  const best = child.entity === undefined ? undefined : bestCandidate(graph, stations, child.entity);
  if (!best) return noCandidate(pair);
  const { outcome } = best;
  const evidence = candidateEvidence(best, build);
  const reason = evidenceText(evidence);
  if (outcome === Outcome.pruned)
    return { outcome: "PRUNED", evidence, reason: `${prunedText(pair)} It had ${reason}` };
  return { outcome: outcome === Outcome.linked ? "LINKED" : "BELOW_THRESHOLD", evidence, reason };
}

/** What the build found, unless editors added a link that it lacks. */
function withAddedLinks({ graph, parent, child }: Pair, built: Finding): Finding {
  if (parent.entity === undefined || child.entity === undefined) return built;
  const added = addedLink(graph, parent.entity, child.entity);
  if (!added) return built;
  const provisional = [child, parent].find(({ entity }) => graph.isProvisional(entity!));
  return provisional && added.origin !== "link"
    ? {
        outcome: "PROVISIONAL",
        reason: `an editor added ${provisional.label} after this build, so the link is provisional.`,
      }
    : {
        ...built,
        outcome: "ADDED",
        reason: `an editor added the link. The data alone gives none: ${built.reason}`,
      };
}

function withBlock({ graph, child }: Pair, found: Finding): Finding {
  const block = `an editor has blocked ${isBlocked(graph, child.entity!) ? child.label : "this pair"}.`;
  return LINKING_OUTCOMES.includes(found.outcome)
    ? { ...found, outcome: "BLOCKED", reason: `${block} Otherwise it would: ${found.reason}` }
    : { ...found, reason: `${found.reason} Besides, ${block}` };
}

/** The files that the parent's counts or catalogue rows came from. */
function sourceFiles({ build, stations, parent }: Pair): LinkExplanation["sourceFiles"] {
  const inputs: InputKind[] =
    parent.kind === "Format" ? ["stations"] : parent.kind === "Genre" ? ["artists", "tracks"] : [];
  if (stations.some(({ fit }) => fit.source === "listens" || fit.source === "artist-listens"))
    inputs.push("listens");
  const own = new Set(stations.flatMap((station) => station.sourceFiles));
  return build.report.files.filter(
    ({ input, columns }, at) =>
      own.has(at) || inputs.includes(input) || (parent.kind === "Format" && "format" in columns),
  );
}

/** Why any two entities are linked or, if they are not, the first stage that dropped the link. */
export function explainLink(sources: Sources, parentRef: EntityRef, childRef: EntityRef): LinkExplanation {
  const { graph, build } = sources;
  const [parent, child] = [endOf(graph, parentRef), endOf(graph, childRef, sources.outside)];
  const pair = { ...sources, parent, child };
  const kind = linkKindBetween(parent.kind, child.kind);
  const isCatalogue = parent.kind === "Format" || parent.kind === "Genre";
  const unblocked = withAddedLinks(
    pair,
    !kind ? impossible(pair) : isCatalogue ? fromCatalogue(pair) : fromCounts(pair),
  );
  const blocked = child.entity !== undefined && isBlocked(graph, child.entity, parent.entity);
  const { outcome, reason, evidence, outsideWindow } = blocked ? withBlock(pair, unblocked) : unblocked;

  const linked = LINKING_OUTCOMES.includes(outcome);
  const ownTrack = performs(pair, parent, child);
  const credit = ownTrack ? ` ${parent.label} performs it, which is a separate fact.` : "";
  return {
    parent: parent.entity,
    child: child.entity,
    kind,
    linked,
    outcome,
    summary: `${parent.label} ${linked ? "links" : "does not link"} to ${child.label}: ${reason}${credit}`,
    blocked,
    performs: ownTrack || outcome === "PERFORMER",
    evidence: evidence ?? null,
    outsideWindow: outsideWindow ?? null,
    window: build.window,
    sourceFiles: kind ? sourceFiles(pair) : [],
    buildId: build.id,
  };
}
