import { Field, Float, ID, Int, ObjectType } from "type-graphql";
import type { ListedBuild } from "../../app/build/builds.js";
import { totalLinks } from "../../core/build.js";
import { KINDS, LINK_KIND_NAMES, type Kind, type LinkKind } from "../../core/kinds.js";
import { EntityKind, LinkKindEnum } from "../entities/kinds.js";
import { Attribute } from "../entities/types.js";
import { Getter } from "../getter.js";
import { encodeId, Node } from "../relay/node.js";
import { UserError } from "../user-error.js";
import { IngestReportType, publicReport } from "./report-types.js";

@ObjectType({ simpleResolvers: true, description: "A build's entities of one kind." })
class EntityCount {
  @Field(() => EntityKind, { description: "The kind." })
  kind!: Kind;

  @Field(() => Int, { description: "How many." })
  count!: number;

  @Field(() => Float, {
    nullable: true,
    description: "Their median distance from the centre. Null if there are none.",
  })
  medianDepth?: number;
}

@ObjectType({ simpleResolvers: true, description: "A build's links of one kind." })
class LinkCount {
  @Field(() => LinkKindEnum, { description: "The kind." })
  kind!: LinkKind;

  @Field(() => Int, { description: "How many." })
  count!: number;
}

@ObjectType({ simpleResolvers: true, description: "How long one stage of a build took." })
class StageTiming {
  @Field(() => String, { description: "The stage." })
  stage!: string;

  @Field(() => Float, { description: "Wall-clock seconds." })
  seconds!: number;
}

@ObjectType("BuildQuality", {
  simpleResolvers: true,
  description: "What the quality gate compares between builds.",
})
class BuildQualityType {
  @Field(() => Float, {
    description: "Mean average precision with which the vectors reconstruct a sample of the links.",
  })
  reconstructionMap!: number;

  @Field(() => Float, {
    nullable: true,
    description: "nDCG@10 on the validation split. Null where the data is too small for one.",
  })
  validationNdcg!: number | null;
}

@ObjectType({
  implements: Node,
  simpleResolvers: true,
  description: "One immutable set of links and vectors.",
})
export class Build implements Node {
  constructor(private readonly record: ListedBuild) {}

  @Getter(() => ID, { description: "Opaque, and unique across types." })
  get id(): string {
    return encodeId("Build", this.record.id);
  }

  @Getter(() => String, { description: "Its id on the command line and in Neo4j." })
  get key(): string {
    return this.record.id;
  }

  @Getter(() => Boolean, { description: "Whether it is the one being served." })
  get active(): boolean {
    return this.record.active;
  }

  @Getter(() => String, { description: "When it was made, in ISO 8601." })
  get createdAt(): string {
    return this.record.createdAt;
  }

  @Getter(() => String, {
    description: "The command that made it: `build`, or `train` for new vectors on old links.",
  })
  get origin(): string {
    return this.record.origin;
  }

  @Getter(() => Boolean, { description: "Whether it is the bundled sample, whose plays are simulated." })
  get sample(): boolean {
    return this.record.sample;
  }

  @Getter(() => ID, {
    nullable: true,
    description: "The id of the build that was active when it was made. Null for the first.",
  })
  get basedOn(): string | null {
    return this.record.basedOn && encodeId("Build", this.record.basedOn);
  }

  @Getter(() => String, {
    nullable: true,
    description: "The lookback window's first day. Null if the inputs have no dates.",
  })
  get windowFrom(): string | undefined {
    return this.record.window?.from;
  }

  @Getter(() => String, {
    nullable: true,
    description: "The lookback window's last day. Null if the inputs have no dates.",
  })
  get windowTo(): string | undefined {
    return this.record.window?.to;
  }

  @Getter(() => [Attribute], { description: "Every setting that it was made with, the seed included." })
  get settings(): Attribute[] {
    const given = Object.entries(this.record.settings).filter(([, value]) => value != null);
    return given.map(([name, value]) => ({ name, value: String(value) }));
  }

  @Getter(() => [EntityCount], { description: "Its entities, by kind." })
  get entityCounts(): EntityCount[] {
    return KINDS.map((kind) => ({
      kind,
      count: this.record.entityCounts[kind],
      medianDepth: this.record.quality.medianDepth[kind],
    }));
  }

  @Getter(() => Int, { description: "Its links of all kinds." })
  get linkCount(): number {
    return totalLinks(this.record);
  }

  @Getter(() => [LinkCount], { description: "Its links, by kind." })
  get linkCounts(): LinkCount[] {
    return LINK_KIND_NAMES.map((kind) => ({ kind, count: this.record.linkCounts[kind] }));
  }

  @Getter(() => [StageTiming], { description: "Its stages, in order." })
  get timings(): StageTiming[] {
    return Object.entries(this.record.stageSeconds).map(([stage, seconds]) => ({ stage, seconds }));
  }

  @Getter(() => BuildQualityType, { description: "Its measured quality." })
  get quality(): BuildQualityType {
    return this.record.quality;
  }

  @Getter(() => [String], { description: "Why the quality gate held it back. Empty if it passed." })
  get gateFailures(): string[] {
    return this.record.gateFailures;
  }

  @Getter(() => IngestReportType, { complexity: 100, description: "How its files were read." })
  get report(): IngestReportType {
    return publicReport(this.record.report);
  }
}

@ObjectType({ simpleResolvers: true, description: "The outcome of activating a build." })
export class BuildActivatePayload {
  @Field(() => Build, { nullable: true, description: "The build now being served. Null with errors." })
  build?: Build;

  @Field(() => [UserError], { description: "Why nothing changed. Empty on success." })
  userErrors!: UserError[];
}

@ObjectType({ simpleResolvers: true, description: "The outcome of deleting old builds." })
export class BuildsPrunePayload {
  @Field(() => [ID], { nullable: true, description: "The ids of the deleted builds. Null with errors." })
  deletedIds?: string[];

  @Field(() => [UserError], { description: "Why nothing changed. Empty on success." })
  userErrors!: UserError[];
}
