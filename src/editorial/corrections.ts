import type { Correction } from "../core/counts.js";
import { ruleStatus, type Rule, type RuleAction } from "./rule.js";
import { refOf } from "./targets.js";

function correctionOf(action: RuleAction): Correction | undefined {
  const entity = refOf(action.entity);
  switch (action.type) {
    case "merge":
      return { type: "merge", entity, into: refOf(action.into) };
    case "split":
      return { type: "split", entity, alias: action.alias };
    case "genre":
      return action.genre
        ? { type: "genre", artistKey: entity.key, genreKey: action.genre.key, genreName: action.genre.name }
        : undefined;
    case "performers":
      return { type: "performers", trackKey: entity.key, artistKeys: action.artists.map(({ key }) => key) };
    default:
      return undefined;
  }
}

/** What the rules in force ask of the next build, oldest first. */
export function correctionsOf(rules: readonly Rule[], now: number): Correction[] {
  return rules.flatMap((rule) =>
    ruleStatus(rule, now) === "active" ? (correctionOf(rule.action) ?? []) : [],
  );
}
