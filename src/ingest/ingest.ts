import type { Correction, Counts, InputPaths, Window } from "../core/counts.js";
import type { Registry } from "../core/entities.js";
import type { Progress } from "../core/progress.js";
import type { IngestSettings } from "../core/settings/ingest.js";
import { DAY_SECONDS } from "../core/time.js";
import { sum } from "../math/arrays.js";
import { Catalogue } from "./catalogue.js";
import { dayText, LATEST_TIME } from "../text/dates.js";
import { toEntities } from "./identity/entities.js";
import type { Mention } from "./identity/mention.js";
import { resolveIdentities, type Identities } from "./identity/resolve.js";
import { dropRareGuests } from "./identity/tracks.js";
import { emptyInput, openInputs, type InputFile } from "./input-files.js";
import { countLog, type Span } from "./logs/count.js";
import { ListenerSink } from "./logs/listener-sink.js";
import { ListenerSources } from "./logs/listener-sources.js";
import { readMentions, spellingsOf, uploadEntities } from "./logs/mentions.js";
import { registerReaders } from "./logs/row-sql.js";
import { StationSink } from "./logs/station-sink.js";
import { findBody } from "./logs/stray-dates.js";
import { LOG_INPUTS, surveyLog, type Log } from "./logs/survey.js";
import {
  checkRejects,
  isFatal,
  logRejects,
  stopAtFatalRow,
  strayDateNotes,
  writeRejects,
  type RejectLister,
} from "./rejects.js";
import { buildReport } from "./report.js";
import { checkCatalogueIds, labelIds } from "./sources.js";
import { withWorkspace, type Workspace } from "../tables/workspace.js";

export interface IngestOptions {
  settings: IngestSettings & { threads: number };
  /** Holds scratch files while ingest runs, and the list of rejected rows afterwards. */
  workDirectory: string;
  registry: Registry;
  corrections: readonly Correction[];
  progress: Progress;
}

/** A name that had to be rearranged is shown only if the data never has it the right way round. */
const REARRANGED_WEIGHT = 1e-9;

function checkNotEmpty(files: InputFile[]): void {
  if (files.length > 0 && files.every(({ report }) => report.read === 0)) {
    throw emptyInput(files[0].path, files[0].layout.headerLine);
  }
}

async function readCatalogue(
  files: InputFile[],
  workspace: Workspace,
  settings: IngestSettings,
): Promise<Catalogue> {
  const catalogue = await Catalogue.read(files, workspace, settings.dateOrder);
  for (const file of files) {
    checkNotEmpty(files.filter(({ input }) => input === file.input));
    if ([...file.rejects.keys()].some(isFatal)) await stopAtFatalRow(file, catalogue.listRejects);
  }
  return catalogue;
}

async function surveyLogs(
  files: InputFile[],
  workspace: Workspace,
  settings: IngestSettings,
): Promise<Log[]> {
  const endsAt = settings.asOf ? Date.parse(settings.asOf) / 1000 + DAY_SECONDS : LATEST_TIME;
  const logs: Log[] = [];
  for (const input of LOG_INPUTS) {
    const own = files.filter((file) => file.input === input);
    if (own.length === 0) continue;
    const log = await surveyLog(input, own, { workspace, endsAt, dateOrder: settings.dateOrder });
    for (const { file, rows, worstCause } of log.surveys) {
      files[file].report.read = rows;
      if (isFatal(worstCause)) await stopAtFatalRow(files[file], logRejects(log, workspace, false));
    }
    checkNotEmpty(own);
    logs.push(log);
  }
  // `asOf` fixes the window, so that no row can move it.
  const days = logs.flatMap((log) => log.days);
  if (settings.asOf || days.length === 0 || files[0].body) return logs;
  const { first, last } = findBody(days, settings.lookbackDays);
  if (days.every(({ day }) => day >= first && day <= last)) return logs;
  for (const file of files) file.body = { startsAt: first * DAY_SECONDS, endsAt: (last + 1) * DAY_SECONDS };
  return surveyLogs(files, workspace, settings);
}

/** The window is whole days in UTC, and ends with the day of the newest play unless `asOf` names another. */
function findWindow(
  logs: Log[],
  { asOf, lookbackDays }: IngestSettings,
): { span: Span; window: Window | null } {
  const newest = logs
    .flatMap(({ surveys }) => surveys)
    .reduce((time, survey) => Math.max(time, survey.newest), 0);
  const lastDay = Math.floor((asOf ? Date.parse(asOf) / 1000 : newest) / DAY_SECONDS);
  const span = {
    startsAt: Math.max(0, lastDay + 1 - lookbackDays) * DAY_SECONDS,
    endsAt: (lastDay + 1) * DAY_SECONDS,
  };
  const isDated =
    newest > 0 || (asOf && logs.some(({ files }) => files.some(({ matched }) => "played_at" in matched)));
  return {
    span,
    window: isDated ? { from: dayText(span.startsAt), to: dayText(span.endsAt - 1) } : null,
  };
}

/** Credits the plays of each distinct item to its entities, and to the spellings from which their names are chosen. */
function creditPlays(items: Mention[], itemPlays: Float64Array, plays: Float64Array): void {
  items.forEach((mention, item) => {
    if (itemPlays[item] === 0) return;
    for (const { draft } of spellingsOf(mention)) plays[draft.survivor.index] += itemPlays[item];
    if (mention.track) mention.track.weight += itemPlays[item];
    for (const spelling of mention.artists ?? []) {
      spelling.weight += itemPlays[item] * (mention.artist.includes(spelling.shown) ? 1 : REARRANGED_WEIGHT);
    }
  });
}

function addStationPlays(
  { drafts }: Identities,
  { offsets, hits }: Counts["stations"],
  plays: Float64Array,
): void {
  for (const { index } of drafts.filter(({ kind, inBuild }) => kind === "Station" && inBuild)) {
    plays[index] = sum(hits.subarray(offsets[index], offsets[index + 1]));
  }
}

/**
 * Reads logs and catalogues into counts. A first pass over the logs finds their distinct names, these are resolved
 * to entities, and a second pass counts. Only the names and the results are held in memory, never the rows.
 */
export function ingest(inputs: InputPaths, options: IngestOptions): Promise<Counts> {
  const { settings, workDirectory, registry, corrections } = options;
  const steps = 4 + LOG_INPUTS.filter((input) => inputs[input]?.length).length;
  let done = 0;
  const step = (): void => options.progress("Reading inputs", done++, steps);

  return withWorkspace(workDirectory, settings.threads, async (workspace) => {
    step();
    const { files, notes, ...found } = await openInputs(inputs, settings, workspace);
    const catalogueFiles = files.filter((file) => !LOG_INPUTS.some((input) => input === file.input));
    labelIds(files, catalogueFiles);
    const catalogue = await readCatalogue(catalogueFiles, workspace, settings);
    await checkCatalogueIds(catalogueFiles, workspace);
    step();
    registerReaders(workspace, files);
    const logs = await surveyLogs(files, workspace, settings);
    const { span, window } = findWindow(logs, settings);
    step();
    const { byLog, mentions, stations } = await readMentions(logs, {
      workspace,
      files,
      startsAt: span.startsAt,
      listed: catalogue.byTrackId,
    });
    const identities = resolveIdentities(
      { mentions: catalogue.mentions.concat(mentions), stations: catalogue.stations.concat(stations) },
      registry,
      corrections,
    );

    const plays = new Float64Array(identities.drafts.length);
    const stationSink = new StationSink(identities.drafts, identities.entityCount, span.startsAt);
    const listenerSink = new ListenerSink();
    const sources = new ListenerSources(files);
    let listenerKeys: string[] = [];
    for (const named of byLog) {
      step();
      const { log, items } = named;
      // Listens come last, so their keys are the ones that remain.
      listenerKeys = await uploadEntities(named, workspace);
      const isListens = log.input === "listens";
      const itemPlays = await countLog(log, isListens ? listenerSink : stationSink, {
        workspace,
        files,
        span,
        itemCount: items.length,
        drafts: identities.drafts,
        sources: isListens ? sources : undefined,
      });
      creditPlays(items, itemPlays, plays);
    }

    step();
    const listenerSources = sources.finish(listenerKeys, settings.joinListeners);
    const listRejects: RejectLister = (file, visit) => {
      const log = logs.find(({ input }) => input === file.input);
      return (log ? logRejects(log, workspace, true) : catalogue.listRejects)(file, visit);
    };
    const rejectsPath = await writeRejects(files, listRejects, workDirectory);
    await checkRejects(files, listRejects, { maxRejects: settings.maxRejects, rejectsPath });
    notes.push(...(await strayDateNotes(files, listRejects)));

    dropRareGuests(identities.draftsByKind.Track);
    const merged = Object.values(identities.draftsByKind).flatMap((drafts) => drafts.chooseNames());
    const counted = stationSink.finish();
    addStationPlays(identities, counted.stations, plays);
    const counts: Counts = {
      ...toEntities(identities, plays),
      ...counted,
      listeners: listenerSink.finish(listenerKeys),
      window,
      registry: identities.registry,
      report: buildReport(files, { window, merged, plays, rejectsPath, notes, listenerSources, ...found }),
    };
    step();
    return counts;
  });
}
