import { Authorized, Ctx, Float, ID, Int, Resolver, UseMiddleware, type MiddlewareFn } from "type-graphql";
import { createRule, importRulesText, undoRule } from "../../app/editorial/changes.js";
import type { EntityRef } from "../../core/kinds.js";
import { DEFAULTS, LIMITS, Refusal } from "../../editorial/fields.js";
import type { RuleInput } from "../../editorial/request.js";
import type { RuleType } from "../../editorial/rules/registry.js";
import type { Context } from "../context.js";
import { fixedCost, STORE_COST } from "../cost.js";
import { Arg, Args, Mutation } from "../decorators.js";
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
import { editorOf, RulePayload, rulePayload, RulesImportPayload, settle, type PathOf } from "./payloads.js";

type Action = RuleInput["action"];

/** A change reads the rules, writes, and reads them again. */
const CHANGE = { complexity: fixedCost(3 * STORE_COST) };
const ERRORS_SHOWN = 100;

/**
 * A mutation that makes a rule. Its method returns the rule's action, and may throw a `Refusal`, which becomes a user
 * error. The rest of the rule comes from the `RuleArgs` among its arguments.
 */
function RuleMutation(name: string, description: string, pathOf?: PathOf): MethodDecorator {
  const create: MiddlewareFn<Context> = ({ args, context }, action) =>
    rulePayload(
      context,
      args.preview,
      async (editor) => createRule(editor, { ...withoutNulls(args as RuleArgs), action: await action() }),
      pathOf,
    );
  return (...method) => {
    UseMiddleware(create)(...method);
    Mutation(RulePayload, description, { ...CHANGE, name })(...method);
  };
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

function inputPath(artistsField: string): PathOf {
  return ([first, ...rest]) =>
    ["reason", "startsAt", "expiresAt"].includes(first)
      ? [first]
      : ["input", first === "artists" ? artistsField : first, ...rest];
}

/** A method for each kind of rule, under its type. */
@Authorized("editor")
@Resolver()
export class RuleMutations implements Record<RuleType, unknown> {
  @RuleMutation(
    "entityBlock",
    "Never recommend this entity. An artist takes its tracks with it, guest spots included.",
  )
  block(@Args(EntityRuleArgs) args: EntityRuleArgs): Action {
    return { type: "block", entity: ref(args.id) };
  }

  @RuleMutation(
    "pairBlock",
    "Never recommend `child` from `parent`. An artist takes its tracks with it.",
    pairPath,
  )
  "block-pair"(@Args(PairRuleArgs) args: PairRuleArgs): Action {
    return { type: "block-pair", entity: ref(args.child), parent: ref(args.parent, "parent") };
  }

  @RuleMutation("linkAdd", "Add a link of one of the six kinds.", pairPath)
  link(
    @Args(PairRuleArgs) args: PairRuleArgs,
    @Arg("strength", Float, "From 0, like the parent's weakest link, to 1, like its strongest.", {
      defaultValue: DEFAULTS.strength,
    })
    strength: number,
  ): Action {
    return { type: "link", entity: ref(args.child), parent: ref(args.parent, "parent"), strength };
  }

  @RuleMutation("entityPin", "Give a track or artist a fixed place in recommendations. A block beats a pin.")
  pin(
    @Args(ListRuleArgs) args: ListRuleArgs,
    @Arg("position", Int, `Its place, from 1 to ${LIMITS.position}.`, { defaultValue: DEFAULTS.position })
    position: number,
  ): Action {
    return { type: "pin", entity: ref(args.id), seed: seedOf(args), position };
  }

  @RuleMutation("entityPromote", "Raise the score of a track or artist in recommendations.")
  promote(
    @Args(ListRuleArgs) args: ListRuleArgs,
    @Arg("boost", Float, `The factor, above 1 and up to ${LIMITS.boost}.`, { defaultValue: DEFAULTS.boost })
    boost: number,
  ): Action {
    return { type: "promote", entity: ref(args.id), seed: seedOf(args), boost };
  }

  @RuleMutation("entityMerge", "Merge a duplicate into another entity. Its id and key go on resolving.")
  merge(
    @Args(EntityRuleArgs) args: EntityRuleArgs,
    @Arg("into", ID, "The entity that remains.") into: string,
  ): Action {
    return { type: "merge", entity: ref(args.id), into: ref(into, "into") };
  }

  @RuleMutation("entitySplit", "Make a wrongly merged spelling an entity of its own, from the next build on.")
  split(
    @Args(EntityRuleArgs) args: EntityRuleArgs,
    @Arg("alias", String, "One of the entity's `aliases`.") alias: string,
  ): Action {
    return { type: "split", entity: ref(args.id), alias };
  }

  @RuleMutation("entityRename", "Correct a name. The id and key stay.")
  rename(
    @Args(EntityRuleArgs) args: EntityRuleArgs,
    @Arg("name", String, "The name to show.") name: string,
  ): Action {
    return { type: "rename", entity: ref(args.id), name };
  }

  @RuleMutation("artistGenreSet", "Correct an artist's primary genre.")
  genre(
    @Args(EntityRuleArgs) args: EntityRuleArgs,
    @Arg("genre", String, "The genre's name. An unknown one is created.")
    genre: string,
  ): Action {
    return { type: "genre", entity: ref(args.id), genre };
  }

  @RuleMutation("trackPerformersSet", "Correct who performs a track.")
  performers(
    @Args(EntityRuleArgs) args: EntityRuleArgs,
    @Arg("artists", [ID], `Up to ${LIMITS.artists} artists, the lead first.`)
    artists: string[],
  ): Action {
    return { type: "performers", entity: ref(args.id), artists: artistsOf(artists) };
  }

  @RuleMutation(
    "trackAdd",
    "Add a new single. It is provisional, and can be recommended at once.",
    inputPath("artists"),
  )
  add(
    @Arg("input", TrackAddInput, "The track.") input: TrackAddInput,
    @Args(RuleArgs) _terms: RuleArgs,
  ): Action {
    const { name, key, artists, firstPlays, ...details } = withoutNulls(input);
    return {
      type: "add",
      kind: "Track",
      name,
      key,
      artists: artistsOf(artists),
      firstPlays: firstPlaysOf(firstPlays),
      details,
    };
  }

  @RuleMutation(
    "artistAdd",
    "Add a new artist. It is provisional, and can be recommended at once.",
    inputPath("similarArtists"),
  )
  artistAdd(
    @Arg("input", ArtistAddInput, "The artist.") input: ArtistAddInput,
    @Args(RuleArgs) _terms: RuleArgs,
  ): Action {
    const { name, key, genre, similarArtists, firstPlays, ...details } = withoutNulls(input);
    return {
      type: "add",
      kind: "Artist",
      name,
      key,
      genre,
      artists: artistsOf(similarArtists),
      firstPlays: firstPlaysOf(firstPlays),
      details,
    };
  }

  @Mutation(RulePayload, "End a rule. It stays in the audit trail.", CHANGE)
  ruleUndo(
    @Arg("id", ID, "The rule.") id: string,
    @Args(ChangeArgs) { reason, preview }: ChangeArgs,
    @Ctx() context: Context,
  ): Promise<RulePayload> {
    return rulePayload(context, preview, (editor) => undoRule(editor, { id, reason }));
  }

  @Mutation(
    RulesImportPayload,
    "Add every rule of a CSV or, if any row is at fault, none. Rules that are there already are skipped.",
    CHANGE,
  )
  async rulesImport(
    @Arg("csv", String, `Up to ${LIMITS.importRows} rows, with the columns of \`rulesCsv\`.`)
    csv: string,
    @Arg("preview", Boolean, "Check it, and store nothing.", { defaultValue: false })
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
