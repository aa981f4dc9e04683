import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { HorotoneError } from "../../core/errors.js";
import type { Graph } from "../../graph/graph.js";
import type { Rule } from "../../editorial/rule.js";
import { applyRules, type RuleBase } from "../../editorial/apply-rules.js";
import { effectOfCreating, effectOfImporting, effectOfUndoing, type Effect } from "../../editorial/effect.js";
import { LIMITS, parseReason, parseRequest, Refusal, type RuleInput } from "../../editorial/request.js";
import { RuleBook } from "../../editorial/rule-book.js";
import { readRuleRows } from "../../editorial/rules-file.js";
import { requestOfRow } from "../../editorial/rules-csv.js";
import { readRules, writeRules, writeUndo } from "../../store/editorial.js";
import type { Store } from "../../store/open-store.js";

/** Who is changing the rules, and the build that the change is checked against. */
export interface Desk {
  store: Store;
  snapshot: RuleBase;
  author: string;
  /** Epoch milliseconds. */
  now: number;
  /** Work out the effect and store nothing. */
  preview: boolean;
}

export interface Change {
  rules: Rule[];
  effect: Effect;
  /** The build as the change leaves it. */
  graph: Graph;
}

export interface RowRefusal {
  /** Null where the whole file is at fault. */
  line: number | null;
  refusal: Refusal;
}

/** Throws a `Refusal` for anything that the editor can put right. */
export async function createRule(
  { store, snapshot, author, now, preview }: Desk,
  input: RuleInput,
): Promise<Change> {
  const request = parseRequest(input);
  const book = new RuleBook(snapshot, await readRules(store.database), now);
  const { rule, isNew } = book.add(request, author);
  const graphs = book.close(rule.startsAt === null ? now : Math.max(now, Date.parse(rule.startsAt)));
  const effect = effectOfCreating(graphs, rule);
  if (!isNew) effect.notes = ["This very rule is there already, so nothing is added."];
  else if (!preview) await writeRules(store.database, [rule], "create");
  return { rules: [rule], effect, graph: graphs.after };
}

/** Throws a `Refusal` for anything that the editor can put right. */
export async function undoRule(
  { store, snapshot, author, now, preview }: Desk,
  input: { id: string; reason: string },
): Promise<Change> {
  const reason = parseReason(input.reason);
  const stored = await readRules(store.database);
  const rule = stored.find(({ id }) => id === input.id);
  if (!rule) throw new Refusal("NOT_FOUND", ["id"], `No rule has the id ${JSON.stringify(input.id)}.`);
  if (rule.undoneAt !== null)
    throw new Refusal("CONFLICT", ["id"], `That rule was undone at ${rule.undoneAt}.`);
  const undone = { ...rule, undoneAt: new Date(now).toISOString() };
  const before = applyRules(snapshot, stored, now);
  const after = applyRules(snapshot, stored.with(stored.indexOf(rule), undone), now);
  if (!preview) await writeUndo(store.database, { ruleId: rule.id, at: undone.undoneAt, author, reason });
  return { rules: [undone], effect: effectOfUndoing({ before, after }, rule), graph: after };
}

/** Stores every rule of a file or, if any row is refused, none. */
export async function importRules(
  { store, snapshot, author, now, preview }: Desk,
  path: string,
): Promise<Change | { refusals: RowRefusal[] }> {
  const rows = await readRuleRows(path);
  if (rows.length > LIMITS.importRows) {
    const problem = `${path} has ${rows.length} rows, and one import takes up to ${LIMITS.importRows}. Split the file.`;
    throw new HorotoneError("BAD_INPUT_FILE", problem);
  }
  const book = new RuleBook(snapshot, await readRules(store.database), now);
  const refusals: RowRefusal[] = [];
  for (const { line, row } of rows) {
    try {
      book.add(requestOfRow(row), author);
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      refusals.push({ line, refusal });
    }
  }
  if (refusals.length > 0) return { refusals };
  const { drafts, ...graphs } = book.close();
  if (!preview && drafts.length > 0) await writeRules(store.database, drafts, "import");
  return {
    rules: drafts,
    effect: effectOfImporting(graphs, drafts, rows.length - drafts.length),
    graph: graphs.after,
  };
}

/** Like `importRules`, for CSV text. The table reader takes files only. */
export async function importRulesText(desk: Desk, csv: string): ReturnType<typeof importRules> {
  const folder = await mkdtemp(join(tmpdir(), "horotone-rules-"));
  const path = join(folder, "rules.csv");
  try {
    await writeFile(path, csv);
    return await importRules(desk, path);
  } catch (error) {
    if (!(error instanceof HorotoneError && error.code === "BAD_INPUT_FILE")) throw error;
    const refusal = new Refusal("INVALID_INPUT", [], error.message.replaceAll(path, "The CSV"));
    return { refusals: [{ line: null, refusal }] };
  } finally {
    await rm(folder, { recursive: true });
  }
}
