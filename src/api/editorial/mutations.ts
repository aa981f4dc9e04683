import { Arg, Args, Authorized, Ctx, Float, ID, Int, Mutation, Resolver } from "type-graphql";
import { createRule, importRulesText, undoRule } from "../../app/editorial/changes.js";
import type { EntityRef } from "../../core/kinds.js";
import { DEFAULTS, LIMITS, Refusal } from "../../editorial/fields.js";
import type { RuleInput } from "../../editorial/request.js";
import type { RuleType } from "../../editorial/rules/registry.js";
import type { Context } from "../context.js";
import { fixedCost, STORE_COST } from "../cost.js";
import { refOfId } from "../entities/ids.js";
import {
  ArtistAddInput,
  ChangeArgs,
  EntityRuleArgs,
  ListRuleArgs,
  PairRuleArgs,
  RuleArgs,
  TrackAddInput,
  type FirstPlaysInput,
} from "./inputs.js";
import { editorOf, rulePayload, RulePayload, RulesImportPayload, settle } from "./payloads.js";

/** A change reads the rules, writes, and reads them again. */
const CHANGE = { nullable: true, complexity: fixedCost(3 * STORE_COST) };
const ERRORS_SHOWN = 100;

function RuleMutation(name: string, description: string): MethodDecorator {
  return Mutation(() => RulePayload, { ...CHANGE, name, description });
}

function ref(id: string, field = "entity"): EntityRef {
  const found = refOfId(id);
  if (found) return found;
  throw new Refusal("NOT_FOUND", [field], `${JSON.stringify(id)} is not the id of an entity.`);
}

function seedOf({ seed }: ListRuleArgs): EntityRef | undefined {
  return seed == null ? undefined : ref(seed, "seed");
}

function artistsOf(ids: readonly string[] | null | undefined): EntityRef[] {
  return (ids ?? []).map((id) => ref(id, "artists"));
}

function firstPlaysOf(inputs: FirstPlaysInput[] | null | undefined): { station: EntityRef; plays: number }[] {
  return (inputs ?? []).map(({ station, plays }) => ({ station: ref(station, "firstPlays"), plays }));
}

/** GraphQL lets a client send null for an optional field, which means the same as leaving it out. */
function withoutNulls<Input extends object>(
  input: Input,
): { [Name in keyof Input]: Exclude<Input[Name], null> } {
  return Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null)) as never;
}

function pairPath(field: readonly string[]): string[] {
  return field.map((step) => (step === "entity" ? "child" : step));
}

function inputPath(artistsField: string): (field: readonly string[]) => string[] {
  return ([first, ...rest]) =>
    ["reason", "startsAt", "expiresAt"].includes(first)
      ? [first]
      : ["input", first === "artists" ? artistsField : first, ...rest];
}

/** `action` is a function so that a malformed id in it becomes a user error. */
function create(
  context: Context,
  args: RuleArgs,
  action: () => RuleInput["action"],
  pathOf?: (field: readonly string[]) => string[],
): Promise<RulePayload> {
  return rulePayload(
    context,
    args.preview,
    (editor) => createRule(editor, { ...withoutNulls(args), action: action() }),
    pathOf,
  );
}

/** A method for each kind of rule, under its type. */
@Authorized("editor")
@Resolver()
export class RuleMutations implements Record<RuleType, unknown> {
  @RuleMutation(
    "entityBlock",
    "Never recommend this entity. An artist takes its tracks with it, guest spots included.",
  )
  block(@Args(() => EntityRuleArgs) args: EntityRuleArgs, @Ctx() context: Context): Promise<RulePayload> {
    return create(context, args, () => ({ type: "block", entity: ref(args.id) }));
  }

  @RuleMutation("pairBlock", "Never recommend `child` from `parent`. An artist takes its tracks with it.")
  "block-pair"(@Args(() => PairRuleArgs) args: PairRuleArgs, @Ctx() context: Context): Promise<RulePayload> {
    return create(
      context,
      args,
      () => ({ type: "block-pair", entity: ref(args.child), parent: ref(args.parent, "parent") }),
      pairPath,
    );
  }

  @RuleMutation("linkAdd", "Add a link of one of the six kinds.")
  link(
    @Args(() => PairRuleArgs) args: PairRuleArgs,
    @Arg("strength", () => Float, {
      defaultValue: DEFAULTS.strength,
      description: "From 0, like the parent's weakest link, to 1, like its strongest.",
    })
    strength: number,
    @Ctx() context: Context,
  ): Promise<RulePayload> {
    return create(
      context,
      args,
      () => ({ type: "link", entity: ref(args.child), parent: ref(args.parent, "parent"), strength }),
      pairPath,
    );
  }

  @RuleMutation("entityPin", "Give a track or artist a fixed place in recommendations. A block beats a pin.")
  pin(
    @Args(() => ListRuleArgs) args: ListRuleArgs,
    @Arg("position", () => Int, {
      defaultValue: DEFAULTS.position,
      description: `Its place, from 1 to ${LIMITS.position}.`,
    })
    position: number,
    @Ctx() context: Context,
  ): Promise<RulePayload> {
    return create(context, args, () => ({ type: "pin", entity: ref(args.id), seed: seedOf(args), position }));
  }

  @RuleMutation("entityPromote", "Raise the score of a track or artist in recommendations.")
  promote(
    @Args(() => ListRuleArgs) args: ListRuleArgs,
    @Arg("boost", () => Float, {
      defaultValue: DEFAULTS.boost,
      description: `The factor, above 1 and up to ${LIMITS.boost}.`,
    })
    boost: number,
    @Ctx() context: Context,
  ): Promise<RulePayload> {
    return create(context, args, () => ({
      type: "promote",
      entity: ref(args.id),
      seed: seedOf(args),
      boost,
    }));
  }

  @RuleMutation("entityMerge", "Merge a duplicate into another entity. Its id and key go on resolving.")
  merge(
    @Args(() => EntityRuleArgs) args: EntityRuleArgs,
    @Arg("into", () => ID, { description: "The entity that remains." }) into: string,
    @Ctx() context: Context,
  ): Promise<RulePayload> {
    return create(context, args, () => ({ type: "merge", entity: ref(args.id), into: ref(into, "into") }));
  }

  @RuleMutation("entitySplit", "Make a wrongly merged spelling an entity of its own, from the next build on.")
  split(
    @Args(() => EntityRuleArgs) args: EntityRuleArgs,
    @Arg("alias", () => String, { description: "One of the entity's `aliases`." }) alias: string,
    @Ctx() context: Context,
  ): Promise<RulePayload> {
    return create(context, args, () => ({ type: "split", entity: ref(args.id), alias }));
  }

  @RuleMutation("entityRename", "Correct a name. The id and key stay.")
  rename(
    @Args(() => EntityRuleArgs) args: EntityRuleArgs,
    @Arg("name", () => String, { description: "The name to show." }) name: string,
    @Ctx() context: Context,
  ): Promise<RulePayload> {
    return create(context, args, () => ({ type: "rename", entity: ref(args.id), name }));
  }

  @RuleMutation("artistGenreSet", "Correct an artist's primary genre.")
  genre(
    @Args(() => EntityRuleArgs) args: EntityRuleArgs,
    @Arg("genre", () => String, { description: "The genre's name. An unknown one is created." })
    genre: string,
    @Ctx() context: Context,
  ): Promise<RulePayload> {
    return create(context, args, () => ({ type: "genre", entity: ref(args.id), genre }));
  }

  @RuleMutation("trackPerformersSet", "Correct who performs a track.")
  performers(
    @Args(() => EntityRuleArgs) args: EntityRuleArgs,
    @Arg("artists", () => [ID], { description: `Up to ${LIMITS.artists} artists, the lead first.` })
    artists: string[],
    @Ctx() context: Context,
  ): Promise<RulePayload> {
    return create(context, args, () => ({
      type: "performers",
      entity: ref(args.id),
      artists: artistsOf(artists),
    }));
  }

  @RuleMutation("trackAdd", "Add a new single. It is provisional, and can be recommended at once.")
  add(
    @Arg("input", () => TrackAddInput, { description: "The track." }) input: TrackAddInput,
    @Args(() => RuleArgs) args: RuleArgs,
    @Ctx() context: Context,
  ): Promise<RulePayload> {
    const { name, key, artists, firstPlays, ...details } = withoutNulls(input);
    return create(
      context,
      args,
      () => ({
        type: "add",
        kind: "Track",
        name,
        key,
        artists: artistsOf(artists),
        firstPlays: firstPlaysOf(firstPlays),
        details,
      }),
      inputPath("artists"),
    );
  }

  @RuleMutation("artistAdd", "Add a new artist. It is provisional, and can be recommended at once.")
  artistAdd(
    @Arg("input", () => ArtistAddInput, { description: "The artist." }) input: ArtistAddInput,
    @Args(() => RuleArgs) args: RuleArgs,
    @Ctx() context: Context,
  ): Promise<RulePayload> {
    const { name, key, genre, similarArtists, firstPlays, ...details } = withoutNulls(input);
    return create(
      context,
      args,
      () => ({
        type: "add",
        kind: "Artist",
        name,
        key,
        genre,
        artists: artistsOf(similarArtists),
        firstPlays: firstPlaysOf(firstPlays),
        details,
      }),
      inputPath("similarArtists"),
    );
  }

  @RuleMutation("ruleUndo", "End a rule. It stays in the audit trail.")
  ruleUndo(
    @Arg("id", () => ID, { description: "The rule." }) id: string,
    @Args(() => ChangeArgs) { reason, preview }: ChangeArgs,
    @Ctx() context: Context,
  ): Promise<RulePayload> {
    return rulePayload(context, preview, (editor) => undoRule(editor, { id, reason }));
  }

  @Mutation(() => RulesImportPayload, {
    ...CHANGE,
    description:
      "Add every rule of a CSV or, if any row is at fault, none. Rules that are there already are skipped.",
  })
  async rulesImport(
    @Arg("csv", () => String, {
      description: `Up to ${LIMITS.importRows} rows, with the columns of \`rulesCsv\`.`,
    })
    csv: string,
    @Arg("preview", () => Boolean, { defaultValue: false, description: "Check it, and store nothing." })
    preview: boolean,
    @Ctx() context: Context,
  ): Promise<RulesImportPayload> {
    const editor = await editorOf(context, preview);
    const outcome = await importRulesText(editor, csv);
    if ("rules" in outcome) {
      const { effect } = await settle(context, editor, outcome);
      return { ruleCount: outcome.rules.length, effect, userErrors: [] };
    }
    const userErrors = outcome.refusals
      .slice(0, ERRORS_SHOWN)
      .map(({ line, refusal: { problem, message } }) => ({
        code: problem,
        field: ["csv"],
        message: line === null ? message : `Line ${line}: ${message}`,
      }));
    return { ruleCount: 0, userErrors };
  }
}
