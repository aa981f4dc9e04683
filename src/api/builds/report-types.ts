import { basename } from "node:path";
import { Float, Int } from "type-graphql";
import type { IngestReport } from "../../core/ingest-report.js";
import type { Kind } from "../../core/kinds.js";
import { EditorField, Field, NamedType, ObjectType } from "../decorators.js";
import { EntityKind } from "../entities/kinds.js";
import { Attribute } from "../entities/types.js";

@ObjectType("What became of some rows. The other four add up to `read`.")
class RowTally {
  @Field(Float, "Rows read.")
  read!: number;

  @Field(Float, "Rows counted in the build.")
  used!: number;

  @Field(Float, "Rows that repeat another.")
  duplicate!: number;

  @Field(Float, "Rows outside the lookback window.")
  outsideWindow!: number;

  @Field(Float, "Rows that are not music, or could not be read.")
  rejected!: number;
}

@ObjectType("One input file.")
class InputFile extends RowTally {
  @Field(String, "The input that it was given as, such as `spins`.")
  input!: string;

  @Field(String, "Its name, without the folder.")
  name!: string;

  @Field(String, "The SHA-256 of its bytes.")
  sha256!: string;

  @Field([Attribute], "Each column that was used, and the header that it matched.")
  columns!: Attribute[];
}

@ObjectType("Rows rejected for one cause.")
class RejectCause {
  @Field(String, "What was wrong.")
  cause!: string;

  @Field(Float, "How many rows.")
  rows!: number;
}

@ObjectType("Spellings that were read as one entity.")
class NameMerge {
  @Field(EntityKind, "The entity's kind.")
  kind!: Kind;

  @Field(String, "The spelling that it shows.")
  name!: string;

  @Field([String], "The others.")
  aliases!: string[];
}

@NamedType("IngestReport", "How a build's files were read.")
export class IngestReportType {
  constructor(private readonly report: IngestReport) {}

  // A listening log is often named after its listener, and the notes name files.
  @EditorField([InputFile], "The files.")
  files(): InputFile[] {
    return this.report.files.map((file) => ({
      ...file,
      name: basename(file.path),
      columns: Object.entries(file.columns).map(([name, value]) => ({ name, value })),
    }));
  }

  @Field(RowTally, "The rows of all files.")
  get totals(): RowTally {
    return this.report.totals;
  }

  @Field([RejectCause], "Why rows were rejected.")
  get rejectCauses(): RejectCause[] {
    return this.report.rejectCauses;
  }

  @Field(Int, "How many entities have more than one spelling.")
  get mergeCount(): number {
    return this.report.mergeCount;
  }

  @Field([NameMerge], "The most played of them.")
  get merges(): NameMerge[] {
    return this.report.merges;
  }

  @EditorField([String], "Anything else that you should know, as sentences.")
  notes(): string[] {
    const { notes, skippedFiles = [] } = this.report;
    const files = [...this.report.files, ...skippedFiles];
    return notes.map((note) => files.reduce((text, { path }) => text.replaceAll(path, basename(path)), note));
  }
}
