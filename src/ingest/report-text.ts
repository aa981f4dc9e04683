import { cached } from "../core/cached.js";
import type { FileReport, IngestReport, RowTally } from "../core/ingest-report.js";
import { countText } from "../text/numbers.js";

const MERGES_SHOWN = 10;
const ALIASES_SHOWN = 4;

export function sumTallies(tallies: RowTally[]): RowTally {
  const sum = (key: keyof RowTally): number => tallies.reduce((total, tally) => total + tally[key], 0);
  return {
    read: sum("read"),
    used: sum("used"),
    duplicate: sum("duplicate"),
    outsideWindow: sum("outsideWindow"),
    rejected: sum("rejected"),
  };
}

function tallyText({ read, used, duplicate, outsideWindow, rejected }: RowTally): string {
  return (
    `${countText(read)} rows read = ${countText(used)} used + ${countText(duplicate)} duplicate + ` +
    `${countText(outsideWindow)} outside the window + ${countText(rejected)} rejected`
  );
}

/** Names the first of some files, and counts the rest. */
export function filesText([first, ...others]: { path: string }[]): string {
  return others.length === 0 ? first.path : `${first.path} and ${countText(others.length)} more`;
}

/** The report as it is printed. Files of one input that have the same columns are shown together. */
export function reportText(report: IngestReport): string {
  const groups = new Map<string, FileReport[]>();
  for (const file of report.files)
    cached(groups, JSON.stringify([file.input, file.columns]), () => []).push(file);
  const lines = [...groups.values()].flatMap((files) => [
    `${files[0].input}: ${filesText(files)}`,
    `  columns: ${Object.entries(files[0].columns)
      .map(([ours, header]) => (ours === header ? ours : `${ours}=${header}`))
      .join(", ")}`,
    `  ${tallyText(sumTallies(files))}`,
  ]);
  lines.push(`Total: ${tallyText(report.totals)}`);
  if (report.rejectsPath) {
    lines.push("", `Rejected rows, listed with their lines in ${report.rejectsPath}:`);
    lines.push(...report.rejectCauses.map(({ cause, rows }) => `  ${countText(rows).padStart(9)}  ${cause}`));
  }
  if (report.mergeCount > 0) {
    lines.push(
      "",
      `Entities merged from several spellings: ${countText(report.mergeCount)}. The most played:`,
    );
    for (const { kind, name, aliases } of report.merges.slice(0, MERGES_SHOWN)) {
      lines.push(`  ${kind} ${name} ← ${aliases.slice(0, ALIASES_SHOWN).join(" | ")}`);
    }
  }
  if (report.notes.length > 0) lines.push("", ...report.notes);
  return lines.join("\n");
}
