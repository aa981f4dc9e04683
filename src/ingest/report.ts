import type { Window } from "../core/counts.js";
import type { IngestReport, ListenerSource } from "../core/ingest-report.js";
import { countText } from "../text/numbers.js";
import { describeCause } from "./causes.js";
import type { Draft } from "./identity/drafts.js";
import type { InputFile } from "./input-files.js";
import { filesText, sumTallies } from "./report-text.js";

const MERGES_KEPT = 200;
const ALIASES_KEPT = 20;
const OWNERS_SHOWN = 5;

function windowNotes(files: InputFile[], window: Window | null): string[] {
  if (!window) return [];
  const notes = [`The window runs from ${window.from} to ${window.to}.`];
  const advice = "To use them, raise --lookback-days or change --as-of.";
  const reports = files.map(({ report }) => report);
  const lost = reports.filter(({ used, outsideWindow }) => used === 0 && outsideWindow > 0);
  const totals = sumTallies(reports);
  if (lost.length > 0) {
    const { outsideWindow } = sumTallies(lost);
    const subject = lost.length === 1 ? "1 file falls" : `${countText(lost.length)} files fall`;
    notes.push(
      `${subject} wholly outside the window, with ${countText(outsideWindow)} rows: ${filesText(lost)}. ${advice}`,
    );
  } else if (totals.outsideWindow > totals.used) {
    notes.push(`Most rows fall outside the window. ${advice}`);
  }
  return notes;
}

/** Says how many listeners each source has, and what the logs of one station or person were named. */
function ownerNotes(files: InputFile[], sources: ListenerSource[]): string[] {
  const named = (some: InputFile[]): string => {
    const owners = [...new Set(some.flatMap(({ owner }) => owner ?? []))];
    if (owners.length === 0) return "";
    return ` (${owners.slice(0, OWNERS_SHOWN).join(", ")}${owners.length > OWNERS_SHOWN ? ", …" : ""})`;
  };
  const stations = files.filter(({ input, owner }) => input === "spins" && owner);
  const notes = sources.map(({ files: ids, listeners }) => {
    const own = ids.map((id) => files[id]);
    return `${countText(listeners)} listener${listeners === 1 ? "" : "s"}${named(own)} in ${filesText(own)}.`;
  });
  if (stations.length > 0)
    notes.push(
      `With no station column, each file is one station's${named(stations)}: ${filesText(stations)}.`,
    );
  return notes;
}

export function buildReport(
  files: InputFile[],
  parts: {
    window: Window | null;
    merged: Draft[];
    plays: Float64Array;
    rejectsPath: string | null;
  } & Required<Pick<IngestReport, "notes" | "skippedFiles" | "listenerSources" | "listenerAliases">>,
): IngestReport {
  const causes = new Map<number, number>();
  for (const [cause, rows] of files.flatMap(({ rejects }) => [...rejects]))
    causes.set(cause, (causes.get(cause) ?? 0) + rows);
  const merged = parts.merged
    .filter(({ inBuild }) => inBuild)
    .sort((a, b) => parts.plays[b.index] - parts.plays[a.index] || a.index - b.index);
  const reports = files.map(({ report }) => report);
  return {
    files: reports,
    skippedFiles: parts.skippedFiles,
    listenerSources: parts.listenerSources,
    listenerAliases: parts.listenerAliases,
    totals: sumTallies(reports),
    rejectCauses: [...causes]
      .sort(([a, first], [b, second]) => second - first || a - b)
      .map(([cause, rows]) => ({ cause: describeCause(cause).text, rows })),
    rejectsPath: parts.rejectsPath,
    mergeCount: merged.length,
    merges: merged.slice(0, MERGES_KEPT).map(({ kind, name, details }) => ({
      kind,
      name,
      aliases: details?.aliases?.slice(0, ALIASES_KEPT) ?? [],
    })),
    notes: [...windowNotes(files, parts.window), ...ownerNotes(files, parts.listenerSources), ...parts.notes],
  };
}
