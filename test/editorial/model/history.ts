/** All that the model remembers: the rules in the order they were made, and what each build was made of. */
import { CREDITS, ECHOES, kindOf, MOTH, OTHER_MOTH, thingsIn, type Logs, type Thing } from "./catalogue.js";

/** `other` is the parent, seed, survivor, genre or split-off spelling. */
export type Action = { subject: Thing } & (
  | { type: "block" }
  | { type: "block-pair" | "merge" | "split"; other: Thing }
  | { type: "link"; other: Thing; value: number }
  | { type: "pin" | "promote"; other?: Thing; value: number }
  | { type: "rename"; value: string }
  | { type: "genre"; other: Thing }
  | { type: "performers"; artists: Thing[] }
  // `artists` are a track's performers, or those whom an artist is like.
  | { type: "add"; artists: Thing[]; station?: Thing; other?: Thing }
);

export type Step = { step: number } & (
  | (Action & { scheduled?: true; retried?: true })
  | { type: "undo"; rule: number }
  | { type: "repeat"; rule: number }
  | { type: "rebuild"; withAdded: Thing[]; respelled?: Thing; without?: Thing }
  | { type: "rollback"; build: number }
);

/** Its things are the heads of their entities at the time that it was made. */
export type Rule = Action & {
  step: number;
  id: string;
  reason: string;
  status: "ACTIVE" | "SCHEDULED" | "UNDONE";
  /** All that the subject and the other were at that time. */
  covers: Thing[];
  otherCovers: Thing[];
};
export type RuleOf<Type extends Rule["type"]> = Rule & { type: Type };

/** For each thing, the thing whose key and name its entity has. */
export type Heads = Map<Thing, Thing>;

export interface Build {
  step: number;
  id: string;
  basedOn: Build | undefined;
  logs: Logs;
  heads: Heads;
  /** The model does no statistics: these are the links from counts, as Cypher shows them. */
  links: [parent: Thing, child: Thing][];
  /** The corrected genres of the duplicates that it merged. */
  passedOn: Map<Thing, Thing>;
  /** The names that Cypher shows for respelled artists. */
  names: Map<Thing, string>;
}

export interface History {
  rules: Rule[];
  builds: Build[];
  active: Build;
}

export const otherOf = (action: Action): Thing | undefined => ("other" in action ? action.other : undefined);

export function thingsOf(action: Action): Thing[] {
  const station = "station" in action ? action.station : undefined;
  const artists = "artists" in action ? action.artists : [];
  return [action.subject, otherOf(action), station, ...artists].filter((thing) => thing !== undefined);
}

/** The rules of one type that are in force, the oldest first. */
export function inForce<Type extends Rule["type"]>(rules: Rule[], type: Type): RuleOf<Type>[] {
  return rules.filter((rule): rule is RuleOf<Type> => rule.type === type && rule.status === "ACTIVE");
}

/** A later split of the duplicate's name reverses a merge. */
export function standingMerges(rules: Rule[]): RuleOf<"merge">[] {
  return inForce(rules, "merge").filter(
    (merge) =>
      !inForce(rules, "split").some(({ step, other }) => step > merge.step && other === merge.subject),
  );
}

export function join(heads: Heads, duplicate: Thing, survivor: Thing): void {
  const [from, to] = [heads.get(duplicate), heads.get(survivor)];
  if (!from || !to) return;
  for (const [thing, head] of heads) if (head === from) heads.set(thing, to);
}

/** The entities that a build makes of these logs. */
export function headsOfBuild(logs: Logs, rules: Rule[]): Heads {
  const logged = thingsIn(logs);
  const merges = standingMerges(rules);
  const genres = inForce(rules, "genre").map(({ other }) => other);
  const heads: Heads = new Map([...logged, ...genres, ...merges.flatMap(thingsOf)].map((one) => [one, one]));

  // An added survivor stays provisional, so a merge that ends in one is left to be made at serving time.
  const final = new Map(heads);
  for (const { subject, other } of merges) join(final, subject, other);
  const isProvisional = (thing: Thing): boolean =>
    !logged.includes(thing) && inForce(rules, "add").some(({ subject }) => subject === thing);
  for (const { subject, other } of merges)
    if (!isProvisional(other) || !isProvisional(final.get(other)!)) join(heads, subject, other);

  // A spelling goes back with its duplicate, and a newer merge brings it along. So its split holds only while older
  // merges put Moth in the entity that it was made on.
  const isSplit = inForce(rules, "split").some((split) => {
    const then: Heads = new Map([...heads.keys()].map((one) => [one, one]));
    for (const { step, subject, other } of merges) if (step < split.step) join(then, subject, other);
    return split.other === OTHER_MOTH && then.get(split.subject) === then.get(MOTH);
  });
  if (!isSplit) join(heads, OTHER_MOTH, MOTH);

  const leads = ECHOES.map((echo) => heads.get(CREDITS.get(echo)![0]!));
  const echoes = leads[0] && leads[0] === leads[1] ? ECHOES : [];
  for (const echo of echoes)
    heads.set(
      echo,
      ECHOES.find((one) => logged.includes(one))!,
    );

  // A survivor is in the build if its duplicate is, whether the logs have it or not.
  const kept = new Set([...logged, ...echoes].flatMap((thing) => [thing, heads.get(thing)]));
  return new Map([...heads].filter(([thing]) => kept.has(thing) || kindOf(thing) === "Genre"));
}

/** Whether this build, or one that it was made from, split the other spelling of Moth off. */
export function knowsOtherMoth(build: Build | undefined): boolean {
  return build !== undefined && (build.heads.get(OTHER_MOTH) === OTHER_MOTH || knowsOtherMoth(build.basedOn));
}

export function descendsFrom(build: Build | undefined, ancestor: Build): boolean {
  return build !== undefined && (build === ancestor || descendsFrom(build.basedOn, ancestor));
}
