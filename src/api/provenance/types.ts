import { basename } from "node:path";
import { Float, ID } from "type-graphql";
import type { View } from "../../app/serving/view.js";
import type { LinkKind } from "../../core/kinds.js";
import type * as Explained from "../../provenance/explanation.js";
import { EditorField, Field, NullableField, ObjectType } from "../decorators.js";
import { LinkKindEnum } from "../entities/kinds.js";
import { Entity, nodeOrNull } from "../entities/types.js";
import { encodeId } from "../relay/node.js";
import { LinkOutcomeEnum } from "./enums.js";
import { CandidateEvidence, evidenceNode } from "./evidence-types.js";

@ObjectType("The days whose plays a build counts, in UTC.")
class LookbackWindow {
  @Field(String, "Its first day, as YYYY-MM-DD.")
  from!: string;

  @Field(String, "Its last day, as YYYY-MM-DD.")
  to!: string;
}

@ObjectType("Plays that the lookback window left out.")
class OutsidePlays {
  @Field(Float, "How many.")
  plays!: number;

  @Field(String, "The day of the last, as YYYY-MM-DD.")
  lastPlayed!: string;
}

@ObjectType("An input file of a build.")
class SourceFile {
  @Field(String, "Its name, without the folder.")
  name!: string;

  @Field(String, "The SHA-256 of its bytes.")
  sha256!: string;
}

@ObjectType("Why two entities are linked, or why not.")
export class LinkExplanation {
  constructor(private readonly files: Explained.LinkExplanation["sourceFiles"]) {}

  @NullableField(Entity, "Null if the build does not have it.")
  parent!: Entity | null;

  @NullableField(Entity, "Null if the build does not have it.")
  child!: Entity | null;

  @NullableField(LinkKindEnum, "The kind of link between such a pair. Null if there is none.")
  kind!: LinkKind | undefined;

  @Field(Boolean, "Whether the link holds now, editorial rules included.")
  linked!: boolean;

  @Field(LinkOutcomeEnum, "What made the link, or the first stage that dropped it.")
  outcome!: Explained.LinkOutcome;

  @Field(String, "The answer in words, with the counts in it.")
  summary!: string;

  @Field(Boolean, "Whether an editor has blocked the child or the pair, whatever the outcome.")
  blocked!: boolean;

  @Field(Boolean, "Whether one of the two is a track that the other performs.")
  performs!: boolean;

  @NullableField(CandidateEvidence, "Null where the pair has no counts, as with a catalogue link.")
  evidence!: CandidateEvidence | null;

  @NullableField(OutsidePlays, "Null unless all the pair's plays lie outside the window.")
  outsideWindow!: OutsidePlays | null;

  @NullableField(LookbackWindow, "Null if no input has dates.")
  window!: LookbackWindow | null;

  @EditorField([SourceFile], "The files that the parent's counts or catalogue rows came from.")
  sourceFiles(): SourceFile[] {
    return this.files.map(({ path, sha256 }) => ({ name: basename(path), sha256 }));
  }

  @Field(ID, "The id of the build that answered.")
  buildId!: string;
}

export function explanationNode(view: View, explanation: Explained.LinkExplanation): LinkExplanation {
  const { parent, child, evidence, sourceFiles, buildId, ...facts } = explanation;
  return Object.assign(new LinkExplanation(sourceFiles), facts, {
    parent: nodeOrNull(view, parent),
    child: nodeOrNull(view, child),
    evidence: evidence && evidenceNode(view, evidence),
    buildId: encodeId("Build", buildId),
  });
}
