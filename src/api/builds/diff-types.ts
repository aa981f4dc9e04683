import { Args, ArgsType, Field, Float, ID, Int, ObjectType } from "type-graphql";
import type { Kind, LinkKind } from "../../core/kinds.js";
import type { BuildDiff } from "../../provenance/diff.js";
import {
  CHANGE_CAUSES,
  changeSummary,
  type CandidateState,
  type ChangeCause,
  type LinkChange,
  type NamedRef,
} from "../../provenance/link-change.js";
import { pageCost } from "../cost.js";
import { describedEnum } from "../described-enum.js";
import { EntityKind, LinkKindEnum } from "../entities/kinds.js";
import { ConnectionOf, PageArgs, pageOf, pageSize, type Page } from "../relay/connection.js";
import { decodeCursor, encodeCursor } from "../relay/cursor.js";
import { encodeId } from "../relay/node.js";

const CauseEnum = describedEnum<ChangeCause>("ChangeCause", "Why a link was gained or lost.", CHANGE_CAUSES);
const ChangeEnum = describedEnum<LinkChange["change"]>("ChangeDirection", "Which of two builds has a link.", {
  gained: "Only the `to` build has it.",
  lost: "Only the `from` build has it.",
});

@ObjectType({
  simpleResolvers: true,
  description: "An entity as a compared build knows it. The active build may lack it.",
})
class ComparedEntity {
  @Field(() => ID, { description: "Its id." })
  id!: string;

  @Field(() => EntityKind, { description: "Its kind." })
  kind!: Kind;

  @Field(() => String, { description: "Its name." })
  name!: string;
}

@ObjectType({ simpleResolvers: true, description: "A candidate link in one build." })
class CandidateStanding {
  @Field(() => Float, { description: "Its score." })
  score!: number;

  @Field(() => Float, { description: "The score that it had to pass." })
  threshold!: number;
}

@ObjectType("LinkChange", { simpleResolvers: true, description: "A link that one of two builds lacks." })
class LinkChangeType {
  @Field(() => ChangeEnum, { description: "Gained or lost." })
  change!: LinkChange["change"];

  @Field(() => LinkKindEnum, { description: "The kind of link." })
  kind!: LinkKind;

  @Field(() => CauseEnum, { description: "What moved it furthest." })
  cause!: ChangeCause;

  @Field(() => String, { description: "The change in words, with its counts." })
  summary!: string;

  @Field(() => ComparedEntity, { description: "The link's parent." })
  parent!: ComparedEntity;

  @Field(() => ComparedEntity, { description: "The link's child." })
  child!: ComparedEntity;

  @Field(() => CandidateStanding, {
    nullable: true,
    description: "In the `from` build. Null if it had no score there.",
  })
  before!: CandidateState | null;

  @Field(() => CandidateStanding, {
    nullable: true,
    description: "In the `to` build. Null if it has no score there.",
  })
  after!: CandidateState | null;
}

@ObjectType({ simpleResolvers: true, description: "A change, with its cursor." })
class LinkChangeEdge {
  @Field(() => String, { description: "Pass it as `after` to continue from here." })
  cursor!: string;

  @Field(() => LinkChangeType, { description: "The change." })
  node!: LinkChangeType;
}

@ObjectType({ simpleResolvers: true, description: "A page of changed links." })
class LinkChangeConnection extends ConnectionOf(LinkChangeEdge) {}

@ObjectType({ simpleResolvers: true })
abstract class ChangeTally {
  @Field(() => Int, { description: "Links that only the `to` build has." })
  gained!: number;

  @Field(() => Int, { description: "Links that only the `from` build has." })
  lost!: number;
}

@ObjectType({ simpleResolvers: true, description: "The changes with one cause." })
class CauseTally extends ChangeTally {
  @Field(() => CauseEnum, { description: "The cause." })
  cause!: ChangeCause;
}

@ObjectType({ simpleResolvers: true, description: "The changes to one kind of link." })
class LinkKindTally extends ChangeTally {
  @Field(() => LinkKindEnum, { description: "The kind." })
  kind!: LinkKind;
}

@ArgsType()
class ChangesArgs extends PageArgs {
  @Field(() => CauseEnum, { nullable: true, description: "Only changes with this cause." })
  cause?: ChangeCause | null;

  @Field(() => ChangeEnum, { nullable: true, description: "Only gains, or only losses." })
  change?: LinkChange["change"] | null;

  @Field(() => LinkKindEnum, { nullable: true, description: "Only links of this kind." })
  kind?: LinkKind | null;
}

function compared({ kind, key, name }: NamedRef): ComparedEntity {
  return { id: encodeId(kind, key), kind, name };
}

@ObjectType("BuildDiff", { description: "How the links of two builds differ." })
export class BuildDiffType extends ChangeTally {
  @Field(() => Int, { description: "Links that both builds have." })
  readonly kept!: number;

  @Field(() => [CauseTally], { description: "The changes, by cause." })
  readonly byCause!: CauseTally[];

  @Field(() => [LinkKindTally], { description: "The changes, by kind of link." })
  readonly byKind!: LinkKindTally[];

  /** `scope` names the two builds. */
  constructor(
    private readonly diff: BuildDiff,
    private readonly scope: string,
  ) {
    super();
    const { changes: _changes, ...totals } = diff;
    Object.assign(this, totals);
  }

  @Field(() => LinkChangeConnection, {
    complexity: pageCost(),
    description: "Every gained and lost link, grouped by parent.",
  })
  changes(@Args(() => ChangesArgs) args: ChangesArgs): Page<LinkChangeEdge> {
    const { changes } = this.diff;
    const edges: LinkChangeEdge[] = [];
    const start = Math.max(0, Math.floor(decodeCursor(this.scope, args.after)?.value ?? -1) + 1);
    for (let at = start; at < changes.length && edges.length <= pageSize(args); at++) {
      const change = changes[at];
      if (
        (["cause", "change", "kind"] as const).some(
          (field) => args[field] != null && args[field] !== change[field],
        )
      )
        continue;
      const node = {
        ...change,
        summary: changeSummary(change),
        parent: compared(change.parent),
        child: compared(change.child),
      };
      edges.push({ cursor: encodeCursor(this.scope, { value: at, key: change.child.key }), node });
    }
    return pageOf(edges, args);
  }
}
