import { stringify } from "csv-stringify/sync";
import { KINDS, type EntityRef, type Kind } from "../core/kinds.js";
import type { Graph } from "../graph/graph.js";
import { closestNamed } from "../graph/lookup.js";
import { derivedKey } from "../text/names.js";
import { readDecimal } from "../text/values.js";
import { Refusal } from "./fields.js";
import { parseRequest, type RuleRequest } from "./request.js";
import type { Rule } from "./rule.js";
import { RULE_KINDS, ruleKind, type RuleType } from "./rules/registry.js";

export const COLUMNS = {
  type: { aliases: ["action", "rule"] },
  kind: {},
  key: { optional: true },
  name: { optional: true },
  other_kind: { optional: true },
  other_key: { optional: true },
  other_name: { optional: true },
  value: { optional: true },
  reason: {},
  starts_at: { optional: true, aliases: ["starts"] },
  expires_at: { optional: true, aliases: ["expires", "expiry"] },
};
/** For the reader only. An imported rule is new, and its author is whoever imports it. */
const EXPORT_ONLY = ["author", "created_at", "id"];

export type RuleRow = Partial<Record<keyof typeof COLUMNS, string>>;

/** Text that starts like a formula gets an apostrophe. So does text that looks escaped, or import could not tell. */
const FORMULA = /^['\s]*[=+\-@＝＋－＠]/;

function escapeCell(cell: string): string {
  return FORMULA.test(cell) ? `'${cell}` : cell;
}

export function unescapeCell(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
}

export function rowOfRule({ action, reason, startsAt, expiresAt }: Rule): RuleRow {
  const { kind, key, name } = action.entity;
  const { other, value } = ruleKind(action).toRow(action);
  return {
    type: action.type,
    kind,
    key,
    name,
    other_kind: other?.kind,
    other_key: other?.key,
    other_name: other?.name,
    value: value?.toString(),
    reason,
    starts_at: startsAt ?? undefined,
    expires_at: expiresAt ?? undefined,
  };
}

export function rulesCsv(rules: readonly Rule[]): string {
  return stringify(
    rules.map((rule) => ({
      ...rowOfRule(rule),
      author: rule.author,
      created_at: rule.createdAt,
      id: rule.id,
    })),
    {
      header: true,
      columns: [...Object.keys(COLUMNS), ...EXPORT_ONLY],
      bom: true,
      quoted_string: true,
      cast: { string: escapeCell },
    },
  );
}

function refuse(column: string, problem: string): never {
  throw new Refusal("INVALID_INPUT", [column], `${column}: ${problem}.`);
}

/** The one of `choices` that a cell names, in any case. */
function oneOf<Choice extends string>(
  choices: readonly Choice[],
  row: RuleRow,
  column: keyof RuleRow,
): Choice {
  const cell = row[column] ?? "";
  const choice = choices.find((each) => each.toLowerCase() === cell.toLowerCase());
  return choice ?? refuse(column, `must be one of ${choices.join(", ")}, got ${JSON.stringify(cell)}`);
}

function keyOfName(graph: Graph, kind: Kind, name: string, column: string): string {
  const keys = closestNamed(graph, kind, name).map((entity) => graph.key(entity));
  const derived = derivedKey(kind, name);
  if (keys.length === 0 && graph.find({ kind, key: derived }) === undefined)
    throw new Refusal(
      "NOT_FOUND",
      [column],
      `No ${kind.toLowerCase()} has the name ${JSON.stringify(name)}.`,
    );
  if (keys.length === 0 || keys.includes(derived)) return derived;
  return keys.length === 1
    ? keys[0]
    : refuse(
        column,
        `${JSON.stringify(name)} names several entities. Give one of the keys ${keys.join(", ")}`,
      );
}

/** A name will do for a key, except for a track, whose title alone says too little. */
function refIn(row: RuleRow, prefix: "" | "other_", graph: Graph): EntityRef {
  const kind = oneOf(KINDS, row, `${prefix}kind`);
  const [key, name] = [row[`${prefix}key`], row[`${prefix}name`]];
  if (key !== undefined) return { kind, key };
  if (name === undefined || kind === "Track") refuse(`${prefix}key`, "is empty");
  return { kind, key: keyOfName(graph, kind, name, `${prefix}name`) };
}

function readJson(cell: string): unknown {
  try {
    return JSON.parse(cell);
  } catch (error) {
    return refuse("value", `must be JSON (${(error as Error).message})`);
  }
}

/** Throws a `Refusal` for a row that is not a rule. Names are looked up in `graph`. */
export function requestOfRow(row: RuleRow, graph: Graph): RuleRequest {
  const type = oneOf(Object.keys(RULE_KINDS) as RuleType[], row, "type");
  const { value } = row;
  const hasOther = (row.other_kind ?? row.other_key ?? row.other_name) !== undefined;
  let readsOther = false;
  const fields = ruleKind({ type }).fromRow({
    entity: () => refIn(row, "", graph),
    newEntity: () => ({ kind: oneOf(KINDS, row, "kind"), key: row.key, name: row.name }),
    other({ optional = false } = {}) {
      readsOther = true;
      return optional && !hasOther ? undefined : refIn(row, "other_", graph);
    },
    value,
    number: () => (value === undefined ? undefined : readDecimal(value)),
    json: () => (value === undefined ? undefined : readJson(value)),
  });
  if (hasOther && !readsOther)
    refuse("other_key", `a ${type} rule names one entity, so its other_ columns must be empty`);
  const { reason = "", starts_at: startsAt, expires_at: expiresAt } = row;
  return parseRequest({ action: { ...fields, type }, reason, startsAt, expiresAt });
}
