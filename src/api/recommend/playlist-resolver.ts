import { LRUCache } from "lru-cache";
import { Arg, Ctx, Int, Query, Resolver } from "type-graphql";
import { requireListener, requireRole } from "../../app/serving/access.js";
import { assignModel } from "../../app/recommend/experiment.js";
import { recommend, type ListRequest } from "../../app/recommend/list.js";
import { loadView, type View } from "../../app/serving/serving.js";
import { HorotoneError } from "../../core/errors.js";
import type { ListenerPlay } from "../../core/store.js";
import { historySeeds, mondayOf, weekOf } from "../../playlist/weekly.js";
import type { Context } from "../context.js";
import { listCost, STORE_COST } from "../cost.js";
import { entityNode } from "../entities/types.js";
import { inRange } from "../relay/connection.js";
import { decodeId } from "../relay/node.js";
import { MAX_PLAYLIST_SIZE, PLAYLIST_CAP_PER_ARTIST, PlaylistInput } from "./inputs.js";
import { SEEDED_COST } from "./list-resolver.js";
import { adventureOf, checkedDay, historyOf, rulesOf, seedsOf, summed, today } from "./requests.js";
import { ListedPage, ListenerPlayType, Playlist, PlaylistItem, type Assignment } from "./types.js";

/** The weightiest part of a history seeds the list. All of it stays off the list. */
const HISTORY_SEEDS = 1000;
const OTHER_BUILD_KEPT_MS = 300_000;

/** The one other build that editors are comparing. It is tied to the active view, so a new rule reaches it too. */
const otherBuild = new LRUCache<View, { id: string; view: Promise<View> }>({
  max: 1,
  ttl: OTHER_BUILD_KEPT_MS,
  ttlAutopurge: true,
});

async function viewFor(context: Context, build: string | null | undefined): Promise<View> {
  const active = context.view;
  const id = build == null ? active.snapshot.build.id : decodeId("Build", build);
  if (id === active.snapshot.build.id) return active;
  requireRole(await context.caller(), "editor");
  let kept = otherBuild.get(active);
  if (kept?.id !== id) {
    otherBuild.set(active, (kept = { id, view: loadView(context.store, id) }));
    kept.view.catch(() => otherBuild.clear());
  }
  return kept.view;
}

async function storedHistory(
  context: Context,
  { snapshot, graph }: View,
  key: string,
): Promise<ListenerPlay[] | undefined> {
  requireListener(await context.caller(), key);
  const [plays] = await context.store.readListeners(snapshot.build.id, [key]);
  return plays?.map((play) => ({ ...play, entity: graph.survivor(play.entity) }));
}

function assignmentFor({ config }: Context, view: View, input: PlaylistInput): Assignment | undefined {
  const name = input.experiment ?? config.experiment;
  if (input.model != null || name === undefined || input.listenerKey == null) return undefined;
  const variant = assignModel(view, name, input.listenerKey, config.variants);
  return variant && { name, variant };
}

@Resolver()
export class PlaylistResolver {
  @Query(() => Playlist, {
    nullable: true,
    complexity: listCost<{ input: PlaylistInput }>(
      ({ input }) => Math.min(input.size, MAX_PLAYLIST_SIZE),
      SEEDED_COST,
    ),
    description:
      "A playlist from a history, from seeds, or for a stored listener. Tracks of the history are left out.",
  })
  async playlist(
    @Arg("input", () => PlaylistInput, { description: "What to make it from." }) input: PlaylistInput,
    @Ctx() context: Context,
  ): Promise<Playlist> {
    const size = inRange("size", input.size, 1, MAX_PLAYLIST_SIZE);
    const view = await viewFor(context, input.build);
    const { listenerKey } = input;
    const unknown: string[] = [];
    let history = historyOf(view, input, unknown);
    if (!(input.historyTrackKeys ?? input.history ?? input.seeds)) {
      if (listenerKey == null)
        throw new HorotoneError("BAD_USER_INPUT", "A playlist needs a history, seeds or a `listenerKey`.");
      const stored = await storedHistory(context, view, listenerKey);
      if (stored) history = stored;
      else unknown.push(listenerKey);
    }

    const weekly = listenerKey != null || input.week != null;
    const week = weekOf(checkedDay("week", input.week ?? today()));
    const rules = rulesOf(view, input);
    rules.maxPerArtist ??= PLAYLIST_CAP_PER_ARTIST;
    rules.recentlyPlayed = [...rules.recentlyPlayed, ...history.map(({ entity }) => entity)];
    const experiment = assignmentFor(context, view, input);
    const model = experiment?.variant ?? input.model ?? "default";
    const request: ListRequest = {
      kind: "Track",
      seeds: summed([...historySeeds(history, HISTORY_SEEDS), ...seedsOf(view, input.seeds, unknown)]),
      adventure: adventureOf(input),
      model,
      rules,
      rotation: weekly ? { listener: listenerKey ?? "", week } : undefined,
    };
    const { items, explained, removed } = await context.pacer.run(() => recommend(view, request, size));
    const page = new ListedPage(explained);
    return Object.assign(new Playlist(removed, unknown), {
      items: items.map((_, at) => new PlaylistItem(page, at)),
      model,
      week: weekly ? mondayOf(week) : undefined,
      experiment,
    });
  }

  @Query(() => [ListenerPlayType], {
    nullable: true,
    complexity: listCost<{ first: number }>(({ first }) => Math.min(first, HISTORY_SEEDS), STORE_COST),
    description:
      "What an ingested listener played, newest first. Null for an unknown listener. Needs a token.",
  })
  async listenerHistory(
    @Arg("key", () => String, { description: "The listener, as the logs name them." }) key: string,
    @Arg("first", () => Int, { defaultValue: 100, description: `How many, up to ${HISTORY_SEEDS}.` })
    first: number,
    @Ctx() context: Context,
  ): Promise<ListenerPlayType[] | undefined> {
    const { view } = context;
    const count = inRange("first", first, 0, HISTORY_SEEDS);
    return (await storedHistory(context, view, key))
      ?.sort((a, b) => b.lastPlayedAt - a.lastPlayedAt || b.plays - a.plays || a.entity - b.entity)
      .slice(0, count)
      .map(({ entity, plays, lastPlayedAt }) => ({
        entity: entityNode(view, entity),
        plays,
        lastPlayedAt: lastPlayedAt === 0 ? undefined : new Date(lastPlayedAt * 1000).toISOString(),
      }));
  }
}
