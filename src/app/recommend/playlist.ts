import { cachedRead } from "../../core/cached.js";
import type { ListenerPlay } from "../../core/store.js";
import type { BusinessRules } from "../../playlist/rules.js";
import { historySeeds, mondayOf, weekOf } from "../../playlist/weekly.js";
import type { ModelName, Seed } from "../../ranking/recommender.js";
import { summed } from "../../ranking/seeds.js";
import { dayText } from "../../text/dates.js";
import { requireListener, requireRole, type Caller } from "../serving/access.js";
import { keptWhileUsed, loadBuild, readView, type LoadedBuild, type View } from "../serving/view.js";
import { assignModel } from "./experiment.js";
import { recommend } from "./list.js";
import type { RecommendationPage } from "./page.js";

/** The weightiest part of a history seeds the list. All of it stays off the list. */
export const HISTORY_SEEDS = 1000;
export const PLAYLIST_CAP_PER_ARTIST = 3;

export interface PlaylistRequest {
  size: number;
  history: ListenerPlay[];
  seeds: Seed[];
  rules: BusinessRules;
  adventure?: number;
  /** With either of these two, the list is one listener's for one week. `day` is any day of that week. */
  listenerKey?: string;
  day?: string;
  /** Without one, the experiment chooses the listener's model. */
  model?: ModelName;
  experiment?: string;
  variants: string;
}

export interface MadePlaylist {
  page: RecommendationPage;
  model: ModelName;
  /** Its Monday. */
  week?: string;
  experiment?: { name: string; variant: ModelName };
}

export function makePlaylist(view: View, request: PlaylistRequest): MadePlaylist {
  const { history, listenerKey, day, rules, experiment: name } = request;
  const isEnrolled = !request.model && name !== undefined && listenerKey !== undefined;
  const variant = isEnrolled ? assignModel(view, name, listenerKey, request.variants) : undefined;
  const model = variant ?? request.model ?? "default";
  const week = weekOf(day ?? dayText(Date.now() / 1000));
  const rotation = (listenerKey ?? day) === undefined ? undefined : { listener: listenerKey ?? "", week };
  const list = {
    kind: "Track" as const,
    seeds: summed([...historySeeds(history, HISTORY_SEEDS), ...request.seeds]),
    adventure: request.adventure,
    model,
    rotation,
    rules: {
      ...rules,
      maxPerArtist: rules.maxPerArtist ?? PLAYLIST_CAP_PER_ARTIST,
      recentlyPlayed: [...rules.recentlyPlayed, ...history.map(({ entity }) => entity)],
    },
  };
  const page = recommend(view, list, request.size);
  return { page, model, week: rotation && mondayOf(week), experiment: variant && { name: name!, variant } };
}

/** What an ingested listener played. Undefined for an unknown listener. */
export async function storedHistory(
  { build, graph }: View,
  caller: Caller,
  key: string,
): Promise<ListenerPlay[] | undefined> {
  requireListener(caller, key);
  const aliased = build.snapshot.build.report.listenerAliases?.find(([alias]) => alias === key)?.[1];
  const found = await build.store.readListeners(build.id, aliased ? [key, aliased] : [key]);
  const plays = found[0] ?? found[1];
  return plays?.map((play) => ({ ...play, entity: graph.survivor(play.entity) }));
}

/** Another build under today's rules, for an editor to compare with. */
export async function otherView({ build }: View, caller: Caller, buildId: string): Promise<View> {
  requireRole(caller, "editor");
  const kept = build.once(keptWhileUsed<LoadedBuild>);
  return readView(await cachedRead(kept, buildId, () => loadBuild(build.store, buildId)));
}
