import { basename } from "node:path";
import { Field, Float, ID, ObjectType } from "type-graphql";
import type { View } from "../../app/serving/view.js";
import type { LinkKind } from "../../core/kinds.js";
import type * as Explained from "../../provenance/explanation.js";
import { LinkKindEnum } from "../entities/kinds.js";
import { Entity, entityNode } from "../entities/types.js";
import { encodeId } from "../relay/node.js";
import { LinkOutcomeEnum } from "./enums.js";
import { CandidateEvidence, evidenceNode } from "./evidence-types.js";

@ObjectType({ simpleResolvers: true, description: "The days whose plays a build counts, in UTC." })
export class LookbackWindow {
  @Field(() => String, { description: "Its first day, as YYYY-MM-DD." })
  from!: string;

  @Field(() => String, { description: "Its last day, as YYYY-MM-DD." })
  to!: string;
}

@ObjectType({ simpleResolvers: true, description: "Plays that the lookback window left out." })
class OutsidePlays {
  @Field(() => Float, { description: "How many." })
  plays!: number;

  @Field(() => String, { description: "The day of the last, as YYYY-MM-DD." })
  lastPlayed!: string;
}

@ObjectType({ simpleResolvers: true, description: "An input file of a build." })
class SourceFile {
  @Field(() => String, { description: "Its name, without the folder." })
  name!: string;

  @Field(() => String, { description: "The SHA-256 of its bytes." })
  sha256!: string;
}

@ObjectType({ simpleResolvers: true, description: "Why two entities are linked, or why not." })
export class LinkExplanation {
  @Field(() => Entity, { nullable: true, description: "Null if the build does not have it." })
  parent!: Entity | null;

  @Field(() => Entity, { nullable: true, description: "Null if the build does not have it." })
  child!: Entity | null;

  @Field(() => LinkKindEnum, {
    nullable: true,
    description: "The kind of link between such a pair. Null if there is none.",
  })
  kind!: LinkKind | undefined;

  @Field(() => Boolean, { description: "Whether the link holds now, editorial rules included." })
  linked!: boolean;

  @Field(() => LinkOutcomeEnum, { description: "What made the link, or the first stage that dropped it." })
  outcome!: Explained.LinkOutcome;

  @Field(() => String, { description: "The answer in words, with the counts in it." })
  summary!: string;

  @Field(() => Boolean, {
    description: "Whether an editor has blocked the child or the pair, whatever the outcome.",
  })
  blocked!: boolean;

  @Field(() => Boolean, { description: "Whether one of the two is a track that the other performs." })
  performs!: boolean;

  @Field(() => CandidateEvidence, {
    nullable: true,
    description: "Null where the pair has no counts, as with a catalogue link.",
  })
  evidence!: CandidateEvidence | null;

  @Field(() => OutsidePlays, {
    nullable: true,
    description: "Null unless all the pair's plays lie outside the window.",
  })
  outsideWindow!: OutsidePlays | null;

  @Field(() => LookbackWindow, { nullable: true, description: "Null if no input has dates." })
  window!: LookbackWindow | null;

  @Field(() => [SourceFile], {
    description: "The files that the parent's counts or catalogue rows came from.",
  })
  sourceFiles!: SourceFile[];

  @Field(() => ID, { description: "The id of the build that answered." })
  buildId!: string;
}

export function explanationNode(view: View, explanation: Explained.LinkExplanation): LinkExplanation {
  const { parent, child, evidence, sourceFiles, buildId } = explanation;
  return {
    ...explanation,
    parent: parent === undefined ? null : entityNode(view, parent),
    child: child === undefined ? null : entityNode(view, child),
    evidence: evidence && evidenceNode(view, evidence),
    // Anyone may ask, and the server's folders are not theirs to see.
    sourceFiles: sourceFiles.map(({ path, sha256 }) => ({ name: basename(path), sha256 })),
    buildId: encodeId("Build", buildId),
  };
}
