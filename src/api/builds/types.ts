import { Float, ID, Int } from "type-graphql";
import type { ListedBuild } from "../../app/build/builds.js";
import { totalLinks } from "../../core/build.js";
import { KINDS, LINK_KIND_NAMES, type Kind, type LinkKind } from "../../core/kinds.js";
import { fixedCost } from "../cost.js";
import { Field, NamedType, NullableField, ObjectType } from "../decorators.js";
import { EntityKind, LinkKindEnum } from "../entities/kinds.js";
import { Attribute } from "../entities/types.js";
import { encodeId, Node } from "../relay/node.js";
import { UserError } from "../user-error.js";
import { IngestReportType } from "./report-types.js";

@ObjectType("A build's entities of one kind.")
class EntityCount {
  @Field(EntityKind, "The kind.")
  kind!: Kind;

  @Field(Int, "How many.")
  count!: number;

  @NullableField(Float, "Their median distance from the centre. Null if there are none.")
  medianDepth?: number;
}

@ObjectType("A build's links of one kind.")
class LinkCount {
  @Field(LinkKindEnum, "The kind.")
  kind!: LinkKind;

  @Field(Int, "How many.")
  count!: number;
}

@ObjectType("How long one stage of a build took.")
class StageTiming {
  @Field(String, "The stage.")
  stage!: string;

  @Field(Float, "Wall-clock seconds.")
  seconds!: number;
}

@NamedType("BuildQuality", "What the quality gate compares between builds.")
class BuildQualityType {
  @Field(Float, "Mean average precision with which the vectors reconstruct a sample of the links.")
  reconstructionMap!: number;

  @NullableField(Float, "nDCG@10 on the validation split. Null where the data is too small for one.")
  validationNdcg!: number | null;

  @NullableField(
    String,
    "What `validationNdcg` was measured on. Two figures compare only where this is the same.",
  )
  validationMethod!: string | null;
}

@ObjectType("One immutable set of links and vectors.", { implements: Node })
export class Build implements Node {
  constructor(private readonly record: ListedBuild) {}

  @Field(ID, "Opaque, and unique across types.")
  get id(): string {
    return encodeId("Build", this.record.id);
  }

  @Field(String, "Its id on the command line and in Neo4j.")
  get key(): string {
    return this.record.id;
  }

  @Field(Boolean, "Whether it is the one being served.")
  get active(): boolean {
    return this.record.active;
  }

  @Field(String, "When it was made, in ISO 8601.")
  get createdAt(): string {
    return this.record.createdAt;
  }

  @Field(String, "The command that made it: `build`, or `train` for new vectors on old links.")
  get origin(): string {
    return this.record.origin;
  }

  @Field(Boolean, "Whether it is the bundled sample, whose plays are simulated.")
  get sample(): boolean {
    return this.record.sample;
  }

  @NullableField(ID, "The id of the build that was active when it was made. Null for the first.")
  get basedOn(): string | null {
    return this.record.basedOn && encodeId("Build", this.record.basedOn);
  }

  @NullableField(String, "The lookback window's first day. Null if the inputs have no dates.")
  get windowFrom(): string | undefined {
    return this.record.window?.from;
  }

  @NullableField(String, "The lookback window's last day. Null if the inputs have no dates.")
  get windowTo(): string | undefined {
    return this.record.window?.to;
  }

  @Field([Attribute], "Every setting that it was made with, the seed included.")
  get settings(): Attribute[] {
    const given = Object.entries(this.record.settings).filter(([, value]) => value != null);
    return given.map(([name, value]) => ({ name, value: String(value) }));
  }

  @Field([EntityCount], "Its entities, by kind.")
  get entityCounts(): EntityCount[] {
    return KINDS.map((kind) => ({
      kind,
      count: this.record.entityCounts[kind],
      medianDepth: this.record.quality.medianDepth[kind],
    }));
  }

  @Field(Int, "Its links of all kinds.")
  get linkCount(): number {
    return totalLinks(this.record);
  }

  @Field([LinkCount], "Its links, by kind.")
  get linkCounts(): LinkCount[] {
    return LINK_KIND_NAMES.map((kind) => ({ kind, count: this.record.linkCounts[kind] }));
  }

  @Field([StageTiming], "Its stages, in order.")
  get timings(): StageTiming[] {
    return Object.entries(this.record.stageSeconds).map(([stage, seconds]) => ({ stage, seconds }));
  }

  @Field(BuildQualityType, "Its measured quality.")
  get quality(): BuildQualityType {
    return this.record.quality;
  }

  @Field([String], "Why the quality gate held it back. Empty if it passed.")
  get gateFailures(): string[] {
    return this.record.gateFailures;
  }

  @Field(IngestReportType, "How its files were read.", { complexity: fixedCost(100) })
  get report(): IngestReportType {
    return new IngestReportType(this.record.report);
  }
}

@ObjectType("The outcome of activating a build.")
export class BuildActivatePayload {
  @NullableField(Build, "The build now being served. Null with errors.")
  build?: Build;

  @Field([UserError], "Why nothing changed. Empty on success.")
  userErrors!: UserError[];
}

@ObjectType("The outcome of deleting old builds.")
export class BuildsPrunePayload {
  @NullableField([ID], "The ids of the deleted builds. Null with errors.")
  deletedIds?: string[];

  @Field([UserError], "Why nothing changed. Empty on success.")
  userErrors!: UserError[];
}
