import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { HorotoneError } from "../../core/errors.js";
import { Turns } from "../../core/turns.js";
import { LIMITS, Refusal } from "../../editorial/fields.js";
import { parseReason, parseRequest, type RuleInput } from "../../editorial/request.js";
import { RuleBook, type Change, type RowRefusal } from "../../editorial/rule-book.js";
import type { AuditEntry } from "../../editorial/rule.js";
import { readRuleRows } from "../../editorial/rules-file.js";
import { appendChange, readRules } from "../../store/editorial.js";
import type { LoadedBuild } from "../serving/view.js";

/** Of the servers that try at once, one succeeds. This leaves room for many. */
const MAX_ATTEMPTS = 25;

/** Who is changing the rules, and the build that the change is checked against. */
export interface Editor {
  build: LoadedBuild;
  author: string;
  /** Work out the effect and store nothing. */
  preview: boolean;
}

type ImportOutcome = Change | { refusals: RowRefusal[] };

function editorsTurns(): Turns {
  return new Turns();
}

/** Works a change out from the stored rules and stores it. If another server changed them meanwhile, it starts again. */
function change<Outcome extends ImportOutcome>(
  { build, author, preview }: Editor,
  entry: { event: AuditEntry["event"]; reason?: string },
  workOut: (book: RuleBook) => Outcome,
): Promise<Outcome> {
  const { database } = build.store;
  const desk = {
    build: build.graph,
    correctedAt: Date.parse(build.snapshot.build.correctedAt),
    recommender: build.recommender("default"),
    author,
  };
  const attempts = async (): Promise<Outcome> => {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const stored = await readRules(database);
      const now = new Date();
      const outcome = workOut(new RuleBook({ ...desk, now: now.getTime() }, stored));
      if (preview || "refusals" in outcome || !outcome.isNew) return outcome;
      if (await appendChange(database, stored, outcome.rules, { ...entry, author, at: now.toISOString() }))
        return outcome;
    }
    throw new Refusal(
      "CONFLICT",
      [],
      "Other editors kept changing the rules, so nothing was stored. Try again.",
    );
  };
  return preview ? attempts() : build.once(editorsTurns).take(attempts);
}

/** Throws a `Refusal` for anything that the editor can put right. */
export async function createRule(editor: Editor, input: RuleInput): Promise<Change> {
  const request = parseRequest(input);
  return change(editor, { event: "create" }, (book) => book.create(request));
}

/** Throws a `Refusal` for anything that the editor can put right. */
export async function undoRule(
  editor: Editor,
  { id, reason }: { id: string; reason: string },
): Promise<Change> {
  return change(editor, { event: "undo", reason: parseReason(reason) }, (book) => book.undo(id));
}

/** Stores every rule of a file or, if any row is refused, none. */
export async function importRules(editor: Editor, path: string): Promise<ImportOutcome> {
  const rows = await readRuleRows(path);
  if (rows.length > LIMITS.importRows) {
    const problem = `${path} has ${rows.length} rows, and one import takes up to ${LIMITS.importRows}. Split the file.`;
    throw new HorotoneError("BAD_INPUT_FILE", problem);
  }
  return change(editor, { event: "import" }, (book) => book.import(rows));
}

/** Like `importRules`, for CSV text. The table reader takes files only. */
export async function importRulesText(editor: Editor, csv: string): Promise<ImportOutcome> {
  const folder = await mkdtemp(join(tmpdir(), "horotone-rules-"));
  const path = join(folder, "rules.csv");
  try {
    await writeFile(path, csv);
    return await importRules(editor, path);
  } catch (error) {
    if (!(error instanceof HorotoneError && error.code === "BAD_INPUT_FILE")) throw error;
    const refusal = new Refusal("INVALID_INPUT", [], error.message.replaceAll(path, "The CSV"));
    return { refusals: [{ line: null, refusal }] };
  } finally {
    await rm(folder, { recursive: true });
  }
}
