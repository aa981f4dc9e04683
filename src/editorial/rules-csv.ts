import { stringify } from "csv-stringify/sync";
import { KINDS, type EntityRef } from "../core/kinds.js";
import type { Rule, RuleAction, RuleType } from "./rule.js";
import { derivedKey } from "../text/names.js";
import { readDecimal } from "../text/values.js";
import { parseRequest, Refusal, type RuleRequest } from "./request.js";
import { refOf } from "./targets.js";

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

/** The field of each type of action that the `other_` columns fill, and the one that `value` fills. */
const FIELDS: Record<RuleType, { other?: string; value?: string; read?: (cell: string) => unknown }> = {
  block: {},
  "block-pair": { other: "parent" },
  link: { other: "parent", value: "strength", read: readDecimal },
  pin: { other: "seed", value: "position", read: readDecimal },
  promote: { other: "seed", value: "boost", read: readDecimal },
  merge: { other: "into" },
  split: { value: "alias" },
  rename: { value: "name" },
  genre: { value: "genre" },
  performers: { value: "artists", read: readJson },
  add: {},
};

/** Text that starts like a formula gets an apostrophe. So does text that looks escaped, or import could not tell. */
const FORMULA = /^['\s]*[=+\-@＝＋－＠]/;

function escapeCell(cell: string): string {
  return FORMULA.test(cell) ? `'${cell}` : cell;
}

export function unescapeCell(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
}

function valueOf(action: RuleAction): string | undefined {
  switch (action.type) {
    case "link":
      return String(action.strength);
    case "pin":
      return String(action.position);
    case "promote":
      return String(action.boost);
    case "split":
      return action.alias;
    case "rename":
      return action.name;
    case "genre":
      return action.genre?.name;
    case "performers":
      return JSON.stringify(action.artists.map(refOf));
    case "add": {
      const firstPlays = action.firstPlays.map(({ station, plays }) => ({ station: refOf(station), plays }));
      const { artists, genre, details } = action;
      return JSON.stringify({ artists: artists.map(refOf), genre: genre?.name, firstPlays, details });
    }
    default:
      return undefined;
  }
}

export function rowOfRule({
  action,
  reason,
  startsAt,
  expiresAt,
}: Pick<Rule, "action" | "reason" | "startsAt" | "expiresAt">): RuleRow {
  const { kind, key, name } = action.entity;
  const other =
    "parent" in action
      ? action.parent
      : "seed" in action
        ? action.seed
        : "into" in action
          ? action.into
          : null;
  return {
    type: action.type,
    kind,
    key,
    name,
    other_kind: other?.kind,
    other_key: other?.key,
    other_name: other?.name,
    value: valueOf(action),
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

function readJson(cell: string): unknown {
  try {
    return JSON.parse(cell);
  } catch (error) {
    throw new Refusal("INVALID_INPUT", ["value"], `value: must be JSON (${(error as Error).message}).`);
  }
}

function kindIn(cell: string | undefined, column: string): EntityRef["kind"] {
  const kind = KINDS.find((name) => name.toLowerCase() === cell?.toLowerCase());
  if (kind) return kind;
  throw new Refusal(
    "INVALID_INPUT",
    [column],
    `${column}: must be one of ${KINDS.join(", ")}, got ${JSON.stringify(cell ?? "")}.`,
  );
}

/** A name will do for a key, except for a track, whose title alone says too little. */
function refIn(row: RuleRow, prefix: "" | "other_"): EntityRef {
  const kind = kindIn(row[`${prefix}kind`], `${prefix}kind`);
  const name = row[`${prefix}name`];
  const key =
    row[`${prefix}key`] ?? (name === undefined || kind === "Track" ? undefined : derivedKey(kind, name));
  if (key !== undefined) return { kind, key };
  throw new Refusal("INVALID_INPUT", [`${prefix}key`], `${prefix}key: is empty.`);
}

function actionIn(row: RuleRow): object {
  const type = row.type?.toLowerCase() ?? "";
  if (!Object.hasOwn(FIELDS, type)) {
    const problem = `type: must be one of ${Object.keys(FIELDS).join(", ")}, got ${JSON.stringify(type)}.`;
    throw new Refusal("INVALID_INPUT", ["type"], problem);
  }
  if (type === "add") {
    return {
      ...(readJson(row.value ?? "{}") as object),
      type,
      kind: kindIn(row.kind, "kind"),
      key: row.key,
      name: row.name,
    };
  }
  const { other, value, read = String } = FIELDS[type as RuleType];
  const hasOther = (row.other_kind ?? row.other_key ?? row.other_name) !== undefined;
  if (hasOther && other === undefined) {
    throw new Refusal(
      "INVALID_INPUT",
      ["other_key"],
      `A ${type} rule names one entity, so its other_ columns must be empty.`,
    );
  }
  return {
    type,
    entity: refIn(row, ""),
    ...(other && (hasOther || other !== "seed") && { [other]: refIn(row, "other_") }),
    ...(value && row.value !== undefined && { [value]: read(row.value) }),
  };
}

/** Throws a `Refusal` for a row that is not a rule. */
export function requestOfRow(row: RuleRow): RuleRequest {
  return parseRequest({
    action: actionIn(row),
    reason: row.reason ?? "",
    startsAt: row.starts_at,
    expiresAt: row.expires_at,
  });
}
