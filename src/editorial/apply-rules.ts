import type { Snapshot } from "../core/build.js";
import { cached } from "../core/cached.js";
import { Graph, type GraphData } from "../graph/graph.js";
import { emptyOverlay } from "../graph/overlay.js";
import { rowOf } from "../core/rows.js";
import { ruleStatus, type Rule, type RuleAction } from "./rule.js";
import { covered, holders, locateSplits, type Split } from "./coverage.js";
import { linkWithStrength } from "./link-score.js";
import { addProvisional, awaitsPlays, parentsOfNew } from "./provisional.js";
import { resolve, resolveEach } from "./targets.js";

/** The part of a build that rules are applied to. */
export type RuleBase = GraphData & { build: Pick<Snapshot["build"], "correctedAt"> };

function wasInForce(rule: Rule, time: number): boolean {
  const existed =
    Date.parse(rule.createdAt) <= time && (rule.undoneAt === null || Date.parse(rule.undoneAt) >= time);
  return existed && ruleStatus({ ...rule, undoneAt: null }, time) === "active";
}

/** Opposites of the corrections that went into this build and have since been undone or have expired. */
function reversals(rules: readonly Rule[], correctedAt: number, now: number): RuleAction[] {
  const ended = rules.filter((rule) => ruleStatus(rule, now) !== "active" && wasInForce(rule, correctedAt));
  return ended.reverse().flatMap(({ action }): RuleAction[] => {
    if (action.type === "performers") return [{ ...action, artists: action.previous }];
    return action.type === "genre" ? [{ ...action, genre: action.previous }] : [];
  });
}

function applyMerge(graph: Graph, action: RuleAction): void {
  if (action.type !== "merge") return;
  const { mergedInto, absorbed } = graph.overlay;
  const [entity, into] = [resolve(graph, action.entity), resolve(graph, action.into)];
  if (entity === undefined || into === undefined || entity === into) return;
  const members = [entity, ...(absorbed.get(entity) ?? [])];
  for (const member of members) mergedInto.set(member, into);
  absorbed.delete(entity);
  cached(absorbed, into, () => []).push(...members);
}

/** A survivor takes over the spellings, and an artist the credits, of those merged into it. */
function inherit(graph: Graph): void {
  const { absorbed, details, performers } = graph.overlay;
  for (const [survivor, members] of absorbed) {
    const spellings = [survivor, ...members].flatMap((member) => [
      graph.name(member),
      ...(graph.details(member)?.aliases ?? []),
    ]);
    details.set(survivor, { ...graph.details(survivor), aliases: [...new Set(spellings)].slice(1) });
    if (graph.kind(survivor) !== "Artist") continue;
    for (const track of members.flatMap((member) => graph.tracksBy(member))) {
      performers.set(track, [
        ...new Set(Array.from(graph.performers(track), (artist) => graph.survivor(artist))),
      ]);
    }
  }
}

function applyNameOrCredit(graph: Graph, action: RuleAction): void {
  if (action.type !== "rename" && action.type !== "performers") return;
  const entity = resolve(graph, action.entity);
  if (entity === undefined) return;
  if (action.type === "rename") {
    const details = graph.details(entity);
    const spellings = new Set([action.name, graph.name(entity), ...(details?.aliases ?? [])]);
    graph.overlay.details.set(entity, { ...details, aliases: [...spellings].slice(1) });
    graph.overlay.names.set(entity, action.name);
  } else {
    const artists = resolveEach(graph, action.artists);
    if (artists.length > 0) graph.overlay.performers.set(entity, artists);
  }
}

/** Adds a link unless the build, or an earlier rule, has it already. */
function addLink(graph: Graph, parent: number, child: number, strength: number): void {
  const isBuilt = parent < graph.builtCount && rowOf(graph.data.links, parent).includes(child);
  if (isBuilt || parent === child) return;
  const links = cached(graph.overlay.addedLinks, parent, () => []);
  if (!links.some(({ entity }) => entity === child))
    links.push(linkWithStrength(graph, parent, child, strength));
}

function applyLinks(graph: Graph, action: RuleAction): void {
  if (action.type !== "link" && action.type !== "add") return;
  const entity = resolve(graph, action.entity);
  if (entity === undefined) return;
  if (action.type === "link") {
    const parent = resolve(graph, action.parent);
    if (parent !== undefined) addLink(graph, parent, entity, action.strength);
  } else if (awaitsPlays(graph, entity)) {
    for (const parent of parentsOfNew(graph, action)) addLink(graph, parent.entity, entity, parent.weight);
  }
}

function applyGenres(graph: Graph, actions: readonly RuleAction[]): void {
  const chosen = new Map<number, number | undefined>();
  for (const action of actions) {
    if (action.type !== "genre" && action.type !== "add") continue;
    const artist = resolve(graph, action.entity);
    if (artist === undefined || (action.type === "add" && !(action.genre && awaitsPlays(graph, artist))))
      continue;
    chosen.set(artist, action.genre ? resolve(graph, action.genre) : undefined);
  }
  const built = new Graph(graph.data);
  const { absorbed, removedLinks, details } = graph.overlay;
  for (const [artist, genre] of chosen) {
    const replaced = new Set<string>();
    for (const member of [artist, ...(absorbed.get(artist) ?? [])]) {
      for (const { entity: parent } of built.parents(member)) {
        if (graph.kind(parent) !== "Genre" || parent === genre) continue;
        cached(removedLinks, parent, () => new Set()).add(member);
        replaced.add(built.name(parent));
      }
    }
    const kept = (graph.details(artist)?.genres ?? []).filter((name) => !replaced.has(name));
    const genres = genre === undefined ? kept : [...new Set([graph.name(genre), ...kept])];
    details.set(artist, { ...graph.details(artist), genres });
    if (genre !== undefined) addLink(graph, genre, artist, 1);
  }
}

function applyBlock(graph: Graph, action: RuleAction, splits: readonly Split[]): void {
  const { blocked, blockedPairs } = graph.overlay;
  if (action.type === "block")
    for (const entity of covered(graph, action.entity, splits)) blocked.add(entity);
  if (action.type !== "block-pair") return;
  const children = holders(graph, action.entity, splits);
  // Once the two are merged there is no pair left, and an artist must not lose its own tracks.
  for (const parent of holders(graph, action.parent, splits).filter((entity) => !children.includes(entity))) {
    const barred = cached(blockedPairs, parent, () => new Set());
    for (const entity of covered(graph, action.entity, splits)) barred.add(entity);
  }
}

function applyPin(graph: Graph, action: RuleAction): void {
  if (action.type !== "pin" && action.type !== "promote") return;
  const entity = resolve(graph, action.entity);
  const seed = action.seed && resolve(graph, action.seed);
  if (entity === undefined || seed === undefined || graph.isBlocked(entity, seed === null ? [] : [seed]))
    return;
  const effect =
    action.type === "pin" ? { position: action.position, boost: 1 } : { position: null, boost: action.boost };
  graph.overlay.pins.push({ entity, seed, ...effect });
}

/**
 * The build as the rules in force at `now` amend it. `rules` are oldest first, and a later one wins. The work grows
 * with the rules and not with the build.
 */
export function applyRules(base: RuleBase, rules: readonly Rule[], now: number): Graph {
  const inForce = rules.filter((rule) => ruleStatus(rule, now) === "active").map(({ action }) => action);
  const actions = [...reversals(rules, Date.parse(base.build.correctedAt), now), ...inForce];
  const overlay = emptyOverlay();
  // A Graph indexes its overlay on first use, so each stage reads the one before it through a new Graph.
  const stage = (apply: (graph: Graph, action: RuleAction) => void): void => {
    const graph = new Graph(base, overlay);
    for (const action of actions) apply(graph, action);
  };
  stage(addProvisional);
  stage(applyMerge);
  inherit(new Graph(base, overlay));
  stage(applyNameOrCredit);
  stage(applyLinks);
  applyGenres(new Graph(base, overlay), actions);
  const splitActions = rules.map(({ action }) => action).filter((action) => action.type === "split");
  const splits = locateSplits(new Graph(base, overlay), splitActions);
  stage((graph, action) => applyBlock(graph, action, splits));
  for (const merged of overlay.mergedInto.keys()) overlay.blocked.add(merged);
  stage(applyPin);
  return new Graph(base, overlay);
}

/** The next moment at which a rule starts or expires, or null if none will. */
export function nextChange(rules: readonly Rule[], now: number): number | null {
  const next = rules
    .filter(({ undoneAt }) => undoneAt === null)
    .flatMap(({ startsAt, expiresAt }) => [startsAt, expiresAt])
    .map((time) => (time === null ? now : Date.parse(time)))
    .reduce((soonest, time) => (time > now && time < soonest ? time : soonest), Infinity);
  return next === Infinity ? null : next;
}
