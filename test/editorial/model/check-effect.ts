/** That what a preview said came true. */
import { isDeepStrictEqual } from "node:util";
import type { Json } from "../../support/server.js";
import { kindOf, type Thing } from "./catalogue.js";
import { edgeOf } from "./check-links.js";
import { inForce, otherOf, type Rule } from "./history.js";
import { same, sameItems, type Scene } from "./scene.js";
import type { World } from "./world.js";

/** Scores are stored as 32-bit floats. */
const SCORE_TOLERANCE = 1e-4;

export interface Change {
  rule: Rule;
  isUndo: boolean;
  effect: Json;
  before: Scene;
  after: Scene;
}

function checkCounts({ rule, effect, before, after }: Change): void {
  // An entity that appears, goes or is merged may fairly be counted or not, so those give a range.
  const isSettled = (entity: Thing): boolean =>
    isDeepStrictEqual(before.world.members(entity), after.world.members(entity));
  const directions = { blockedCount: [before, after], unblockedCount: [after, before] } as const;
  for (const [field, [free, kept]] of Object.entries(directions)) {
    const blocked = kept.world.entities().filter((entity) => kept.world.blocked(entity));
    const certain = blocked.filter((entity) => isSettled(entity) && !free.world.blocked(entity));
    const most = certain.length + blocked.filter((entity) => !isSettled(entity)).length;
    same(field, [rule.step, certain], effect[field], Math.min(Math.max(effect[field], certain.length), most));
  }
}

function checkPlace({ rule, isUndo, effect, before, after }: Change): void {
  const item = after.world.head(rule.subject);
  if (!item || !["pin", "promote", "link"].includes(rule.type) || kindOf(item) === "Station") return;
  const kind = kindOf(item);
  const [seed, listSeed] = [after.world.head(otherOf(rule)), after.entityOf(effect.listSeed?.id)];

  if (!isUndo && (seed || rule.type === "pin")) same("listSeed", rule.step, listSeed, seed);
  if (!listSeed) return checkPlaceInEveryList(rule, isUndo, effect, after);

  const placeIn = (scene: Scene, one: Thing): number | null =>
    scene.itemsOf(scene.cards.get(listSeed)[kind]).indexOf(one) + 1 || null;
  same("the item has the place that was promised", [listSeed, item], placeIn(after, item), effect.place);
  if (rule.type !== "pin") return;
  const others = [...after.world.places(listSeed, kind).keys()].filter((other) => other !== item);
  const moved = others.filter((other) => placeIn(before, other) !== placeIn(after, other));
  sameItems("moved", [listSeed, item], after.entitiesOf(effect.moved), moved);
}

/** A pin for every list has its promised place wherever the seed has no rules of its own. */
function checkPlaceInEveryList(rule: Rule, isUndo: boolean, effect: Json, { world }: Scene): void {
  if (rule.type !== "pin" || isUndo) return;
  const item = world.head(rule.subject)!;
  const plainSeed = world
    .entities("Format")
    .find((format) => world.rules.every((one) => otherOf(one) !== format));
  if (plainSeed)
    same(
      "a pin for every list has the place that was promised",
      item,
      world.places(plainSeed, kindOf(item)).get(item) ?? null,
      effect.place,
    );
}

/** Whether the model says that all was already as the rule asks, or that a block defeats it. */
function isIdle(rule: Rule, world: World): boolean | undefined {
  switch (rule.type) {
    case "block":
      return world.blocked(rule.subject);
    case "rename":
      return world.name(rule.subject) === rule.value;
    case "genre":
      // Setting a survivor's own genre may still take it off its duplicate's.
      if (world.genre(rule.subject) !== rule.other) return false;
      return world.members(rule.subject).length === 1 || undefined;
    case "performers":
      return isDeepStrictEqual(world.performers(rule.subject), rule.artists);
    case "block-pair":
      return world.pairBlocked(rule.other, rule.subject) || undefined;
    case "pin":
    case "promote":
      return (
        world.blocked(rule.subject) ||
        (rule.other && world.blockedFrom(rule.other, rule.subject)) ||
        undefined
      );
    case "link": {
      const link = world.links().find(({ parent, child }) => parent === rule.other && child === rule.subject);
      return link?.origins.includes("counts") || undefined;
    }
    case "merge":
    case "split":
    case "add":
      return false;
  }
}

function checkChangesNothing({ rule, isUndo, effect, before, after }: Change): void {
  const expected = isUndo ? undefined : isIdle(rule, before.world);
  if (expected !== undefined) same("changesNothing", rule.step, effect.changesNothing, expected);
  if (!effect.changesNothing) return;
  for (const [entity, card] of after.cards) {
    // Links to what is blocked are hidden unless they are asked for, so a change to them counts as none.
    const hidden = ["allChildren", "allParents", ...(card.blocked ? ["parents"] : [])];
    const fields = Object.keys(card).filter((field) => !hidden.includes(field));
    const changed = fields.filter(
      (field) => !isDeepStrictEqual(card[field], before.cards.get(entity)?.[field]),
    );
    same("a rule that was said to change nothing did not", entity, changed, []);
  }
}

/** The newer promotion sets the boost, whichever is larger. */
function checkBoost({ rule, before, after }: Change): void {
  const item = after.world.head(rule.subject);
  if (rule.type !== "promote" || !item) return;
  const kind = kindOf(item);
  for (const seed of after.world.entities()) {
    const [was, is] = [before, after].map((scene) => {
      const { edges } = scene.cards.get(seed)[kind === "Track" ? "allVersions" : kind];
      const edge = edges.find(({ node }: Json) => node.id === scene.idOf(item));
      if (!edge || edge.pinned || edge.fallback) return undefined;
      return edge.score / (scene.world.winners("promote", seed, kind).get(item) ?? 1);
    });
    if (was && is && Math.abs(is / was - 1) > SCORE_TOLERANCE)
      same("the score without its boost", [seed, item], is, was);
  }
}

/** The newer strength sets an added link's score, and a link from counts keeps its own. */
function checkStrength({ rule, before, after }: Change): void {
  if (rule.type !== "link") return;
  const [parent, child] = [after.world.head(rule.other), after.world.head(rule.subject)];
  if (!parent || !child) return;
  const [was, is] = [before, after].map((scene) => ({
    edge: edgeOf(scene, parent, child),
    strength: inForce(scene.world.rules, "link").findLast(
      ({ other, subject }) => scene.world.head(other) === parent && scene.world.head(subject) === child,
    )?.value,
  }));
  if (!was?.edge || !is?.edge) return;
  if (was.edge.evidence) same("a built link keeps its score", [parent, child], is.edge.score, was.edge.score);
  else if (was.strength !== undefined && is.strength !== undefined) {
    const agrees = (is.edge.score - was.edge.score) * (is.strength - was.strength) >= 0;
    same("a link's score follows its strength", [parent, child, was, is], agrees, true);
  }
}

export function checkEffect(change: Change): void {
  // The effect of a rule that starts later describes a moment that the test never reaches.
  if (
    change.before.world.rules
      .concat(change.rule)
      .some(({ id, status }) => id === change.rule.id && status === "SCHEDULED")
  )
    return;
  if (!change.after.world.holding.some(({ id }) => id === change.rule.id)) return;
  checkCounts(change);
  checkPlace(change);
  checkChangesNothing(change);
  checkBoost(change);
  checkStrength(change);
}
