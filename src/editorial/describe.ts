import type { RuleAction, Target } from "./rule.js";

export function named({ kind, name }: Pick<Target, "kind" | "name">): string {
  return `the ${kind.toLowerCase()} “${name}”`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

function listed(targets: readonly Target[]): string {
  return new Intl.ListFormat("en").format(targets.map(({ name }) => name));
}

function lists(seed: Target | null): string {
  return seed ? `lists seeded by ${named(seed)}` : "every list";
}

/** One sentence, with the names that the entities had when the rule was made. */
export function describeAction(action: RuleAction): string {
  const entity = named(action.entity);
  switch (action.type) {
    case "block":
      return `Block ${entity}.`;
    case "block-pair":
      return `Never recommend ${entity} from ${named(action.parent)}.`;
    case "link":
      return `Link ${named(action.parent)} to ${entity}.`;
    case "pin":
      return `Pin ${entity} at place ${action.position} of ${lists(action.seed)}.`;
    case "promote":
      return `Promote ${entity} by a factor of ${action.boost} in ${lists(action.seed)}.`;
    case "merge":
      return `Merge ${entity} into “${action.into.name}”.`;
    case "split":
      return `Split “${action.alias}” from ${entity}.`;
    case "rename":
      return `Rename ${entity} to “${action.name}”.`;
    case "genre":
      return `Set the genre of ${entity} to ${action.genre?.name ?? "none"}.`;
    case "performers":
      return `Credit ${entity} to ${listed(action.artists)}.`;
    case "add":
      return action.entity.kind === "Track"
        ? `Add ${entity} by ${listed(action.artists)}.`
        : `Add ${entity}.`;
  }
}
