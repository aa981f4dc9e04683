import { basename } from "node:path";
import { Field, Float, Int, ObjectType } from "type-graphql";
import type { IngestReport } from "../../core/ingest-report.js";
import type { Kind } from "../../core/kinds.js";
import { EntityKind } from "../entities/kinds.js";
import { Attribute } from "../entities/types.js";

@ObjectType({
  simpleResolvers: true,
  description: "What became of some rows. The other four add up to `read`.",
})
class RowTally {
  @Field(() => Float, { description: "Rows read." })
  read!: number;

  @Field(() => Float, { description: "Rows counted in the build." })
  used!: number;

  @Field(() => Float, { description: "Rows that repeat another." })
  duplicate!: number;

  @Field(() => Float, { description: "Rows outside the lookback window." })
  outsideWindow!: number;

  @Field(() => Float, { description: "Rows that are not music, or could not be read." })
  rejected!: number;
}

@ObjectType({ simpleResolvers: true, description: "One input file." })
class InputFile extends RowTally {
  @Field(() => String, { description: "The input that it was given as, such as `spins`." })
  input!: string;

  @Field(() => String, { description: "Its name, without the folder." })
  name!: string;

  @Field(() => String, { description: "The SHA-256 of its bytes." })
  sha256!: string;

  @Field(() => [Attribute], { description: "Each column that was used, and the header that it matched." })
  columns!: Attribute[];
}

@ObjectType({ simpleResolvers: true, description: "Rows rejected for one cause." })
class RejectCause {
  @Field(() => String, { description: "What was wrong." })
  cause!: string;

  @Field(() => Float, { description: "How many rows." })
  rows!: number;
}

@ObjectType({ simpleResolvers: true, description: "Spellings that were read as one entity." })
class NameMerge {
  @Field(() => EntityKind, { description: "The entity's kind." })
  kind!: Kind;

  @Field(() => String, { description: "The spelling that it shows." })
  name!: string;

  @Field(() => [String], { description: "The others." })
  aliases!: string[];
}

@ObjectType("IngestReport", { simpleResolvers: true, description: "How a build's files were read." })
export class IngestReportType {
  @Field(() => [InputFile], { description: "The files." })
  files!: InputFile[];

  @Field(() => RowTally, { description: "The rows of all files." })
  totals!: RowTally;

  @Field(() => [RejectCause], { description: "Why rows were rejected." })
  rejectCauses!: RejectCause[];

  @Field(() => Int, { description: "How many entities have more than one spelling." })
  mergeCount!: number;

  @Field(() => [NameMerge], { description: "The most played of them." })
  merges!: NameMerge[];

  @Field(() => [String], { description: "Anything else that you should know, as sentences." })
  notes!: string[];
}

/** The report without the folders of the machine that made it. */
export function publicReport(report: IngestReport): IngestReportType {
  const withoutFolders = (note: string): string =>
    report.files.reduce((text, { path }) => text.replaceAll(path, basename(path)), note);
  return {
    ...report,
    notes: report.notes.map(withoutFolders),
    files: report.files.map((file) => ({
      ...file,
      name: basename(file.path),
      columns: Object.entries(file.columns).map(([name, value]) => ({ name, value })),
    })),
  };
}
