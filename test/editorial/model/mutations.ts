/** A step as the rule that the model keeps, and as the mutation that the product gets. */
import { kindOf, nameOf, type Thing } from "./catalogue.js";
import { otherOf, type Action, type Rule } from "./history.js";
import type { Mutation } from "./product.js";
import type { Scene } from "./scene.js";
import { pick, type Random } from "./steps.js";
import { unique, type World } from "./world.js";

const FAR_FUTURE = "2999-01-01";

export type RuleStep = Action & { step: number; scheduled?: true };

export function ruleOf(step: RuleStep, world: World, id: string, reason: string): Rule {
  const head = (thing: Thing): Thing => world.head(thing) ?? thing;
  const [subject, other] = [head(step.subject), otherOf(step)];
  return {
    ...step,
    subject,
    ...(other && step.type !== "split" && { other: head(other) }),
    ...("artists" in step && { artists: unique(step.artists.map(head)) }),
    ...("station" in step && step.station && { station: head(step.station) }),
    id,
    reason,
    status: step.scheduled ? "SCHEDULED" : "ACTIVE",
    covers: world.members(subject),
    otherCovers: other ? world.members(head(other)) : [],
  };
}

/** Entities are named by any id, and genres by any name, that should lead to them. */
export function mutationOf(step: RuleStep, scene: Scene, reason: string, random: Random): Mutation {
  const { world } = scene;
  const idOf = (thing: Thing | undefined): string | undefined => thing && scene.someIdOf(thing, random);
  const idsOf = (things: Thing[]): unknown[] => unique(things.map((thing) => world.head(thing))).map(idOf);
  const genreName = (genre: Thing | undefined): string | undefined =>
    genre && (world.head(genre) ? pick(random, world.names(world.head(genre)!)) : nameOf(genre));
  const call = (name: string, args: object): Mutation => ({
    name,
    args: { ...args, reason, startsAt: step.scheduled && FAR_FUTURE },
  });

  if (step.type === "add") {
    const input = {
      name: nameOf(step.subject),
      firstPlays: step.station && [{ station: idOf(step.station), plays: 6 }],
    };
    return kindOf(step.subject) === "Track"
      ? call("trackAdd", { input: { ...input, artists: idsOf(step.artists) } })
      : call("artistAdd", {
          input: { ...input, similarArtists: idsOf(step.artists), genre: genreName(step.other) },
        });
  }
  const id = idOf(step.subject);
  switch (step.type) {
    case "block":
      return call("entityBlock", { id });
    case "block-pair":
      return call("pairBlock", { parent: idOf(step.other), child: id });
    case "link":
      return call("linkAdd", { parent: idOf(step.other), child: id, strength: step.value });
    case "pin":
      return call("entityPin", { id, seed: idOf(step.other), position: step.value });
    case "promote":
      return call("entityPromote", { id, seed: idOf(step.other), boost: step.value });
    case "merge":
      return call("entityMerge", { id, into: idOf(step.other) });
    case "split":
      return call("entitySplit", { id, alias: world.build.names.get(step.other) ?? nameOf(step.other) });
    case "rename":
      return call("entityRename", { id, name: step.value });
    case "genre":
      return call("artistGenreSet", { id, genre: genreName(step.other) });
    case "performers":
      return call("trackPerformersSet", { id, artists: idsOf(step.artists) });
  }
}
