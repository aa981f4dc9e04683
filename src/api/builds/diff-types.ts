import { ArgsType, Float, ID, Int } from "type-graphql";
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
import { Args, Field, NamedType, NullableField, ObjectType } from "../decorators.js";
import { describedEnum } from "../described-enum.js";
import { EntityKind, LinkKindEnum } from "../entities/kinds.js";
import { ConnectionOf, EdgeOf, PageArgs, pageOf, pageSize, type Page } from "../relay/connection.js";
import { decodeCursor, encodeCursor } from "../relay/cursor.js";
import { encodeId } from "../relay/node.js";

const CauseEnum = describedEnum<ChangeCause>("ChangeCause", "Why a link was gained or lost.", CHANGE_CAUSES);
const ChangeEnum = describedEnum<LinkChange["change"]>("ChangeDirection", "Which of two builds has a link.", {
  gained: "Only the `to` build has it.",
  lost: "Only the `from` build has it.",
});

@ObjectType("An entity as a compared build knows it. The active build may lack it.")
class ComparedEntity {
  @Field(ID, "Its id.")
  id!: string;

  @Field(EntityKind, "Its kind.")
  kind!: Kind;

  @Field(String, "Its name.")
  name!: string;
}

@ObjectType("A candidate link in one build.")
class CandidateStanding {
  @Field(Float, "Its score.")
  score!: number;

  @Field(Float, "The score that it had to pass.")
  threshold!: number;
}

@NamedType("LinkChange", "A link that one of two builds lacks.")
class LinkChangeType {
  @Field(ChangeEnum, "Gained or lost.")
  change!: LinkChange["change"];

  @Field(LinkKindEnum, "The kind of link.")
  kind!: LinkKind;

  @Field(CauseEnum, "What moved it furthest.")
  cause!: ChangeCause;

  @Field(String, "The change in words, with its counts.")
  summary!: string;

  @Field(ComparedEntity, "The link's parent.")
  parent!: ComparedEntity;

  @Field(ComparedEntity, "The link's child.")
  child!: ComparedEntity;

  @NullableField(CandidateStanding, "In the `from` build. Null if it had no score there.")
  before!: CandidateState | null;

  @NullableField(CandidateStanding, "In the `to` build. Null if it has no score there.")
  after!: CandidateState | null;
}

@ObjectType("A change, with its cursor.")
class LinkChangeEdge extends EdgeOf(LinkChangeType, "The change.") {}

@ObjectType("A page of changed links.")
class LinkChangeConnection extends ConnectionOf(LinkChangeEdge) {}

@ObjectType()
abstract class ChangeTally {
  @Field(Int, "Links that only the `to` build has.")
  gained!: number;

  @Field(Int, "Links that only the `from` build has.")
  lost!: number;
}

@ObjectType("The changes with one cause.")
class CauseTally extends ChangeTally {
  @Field(CauseEnum, "The cause.")
  cause!: ChangeCause;
}

@ObjectType("The changes to one kind of link.")
class LinkKindTally extends ChangeTally {
  @Field(LinkKindEnum, "The kind.")
  kind!: LinkKind;
}

@ArgsType()
class ChangesArgs extends PageArgs {
  @NullableField(CauseEnum, "Only changes with this cause.")
  cause?: ChangeCause | null;

  @NullableField(ChangeEnum, "Only gains, or only losses.")
  change?: LinkChange["change"] | null;

  @NullableField(LinkKindEnum, "Only links of this kind.")
  kind?: LinkKind | null;
}

function compared({ kind, key, name }: NamedRef): ComparedEntity {
  return { id: encodeId(kind, key), kind, name };
}

@NamedType("BuildDiff", "How the links of two builds differ.")
export class BuildDiffType extends ChangeTally {
  @Field(Int, "Links that both builds have.")
  readonly kept!: number;

  @Field([CauseTally], "The changes, by cause.")
  readonly byCause!: CauseTally[];

  @Field([LinkKindTally], "The changes, by kind of link.")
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

  @Field(LinkChangeConnection, "Every gained and lost link, grouped by parent.", { complexity: pageCost() })
  changes(@Args(ChangesArgs) args: ChangesArgs): Page<LinkChangeEdge> {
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
