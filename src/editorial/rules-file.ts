import { DateReader } from "../text/dates.js";
import { COLUMNS, unescapeCell, type RuleRow } from "./rules-csv.js";

const TIME_COLUMNS = ["starts_at", "expires_at"] as const;
const ISO_DATE = /^\d{4}-\d\d-\d\d/;

/** Rewrites the times that a spreadsheet has reformatted as ISO 8601. One that stays ambiguous is left to be refused. */
function restoreTimes(path: string, rows: readonly RuleRow[]): void {
  const cells = rows.flatMap((row) =>
    TIME_COLUMNS.flatMap((column) => {
      const text = row[column];
      return text === undefined || ISO_DATE.test(text) ? [] : { row, column, text };
    }),
  );
  const survey = new DateReader(path);
  for (const { text } of cells) survey.read(text);
  const order = survey.ordersSeen.size === 1 ? [...survey.ordersSeen][0] : undefined;
  for (const { row, column, text } of cells) {
    const reader = new DateReader(path);
    if (order) reader.order = order;
    const seconds = reader.read(text);
    if (!Number.isNaN(seconds) && (order || !reader.ambiguous))
      row[column] = new Date(seconds * 1000).toISOString();
  }
}

/** The rows of a file of rules, without their empty cells. */
export async function readRuleRows(path: string): Promise<{ line: number; row: RuleRow }[]> {
  // The reader brings DuckDB, which a server has no other use for.
  const { readTable } = await import("../tables/read-table.js");
  const lines = (await readTable(path, COLUMNS)).map(({ line, values }) => {
    const cells = Object.entries(values).map(([column, cell]) => [column, unescapeCell(cell)]);
    return { line, row: Object.fromEntries(cells.filter(([, cell]) => cell !== "")) as RuleRow };
  });
  restoreTimes(
    path,
    lines.map(({ row }) => row),
  );
  return lines;
}
