import { Ctx, Int, Resolver } from "type-graphql";
import { HISTORY_SEEDS, makePlaylist, otherView, storedHistory } from "../../app/recommend/playlist.js";
import { HorotoneError } from "../../core/errors.js";
import type { Context } from "../context.js";
import { listCost, STORE_COST } from "../cost.js";
import { Arg, Query } from "../decorators.js";
import { entityNode } from "../entities/types.js";
import { inRange } from "../relay/connection.js";
import { decodeId } from "../relay/node.js";
import { MAX_PLAYLIST_SIZE, PlaylistInput } from "./inputs.js";
import { SEEDED_COST } from "./list-resolver.js";
import { adventureOf, checkedDay, historyOf, rulesOf, seedsOf } from "./requests.js";
import { ListedPage, ListenerPlayType, Playlist, PlaylistItem } from "./types.js";

/** The weekly rotation hashes the listener's key for each of thousands of tracks. */
const MAX_KEY_CHARACTERS = 1000;

@Resolver()
export class PlaylistResolver {
  @Query(
    Playlist,
    "A playlist from a history, from seeds, or for a stored listener. Tracks of the history are left out.",
    {
      complexity: listCost<{ input: PlaylistInput }>(
        ({ input }) => Math.min(input.size, MAX_PLAYLIST_SIZE),
        SEEDED_COST,
      ),
    },
  )
  async playlist(
    @Arg("input", PlaylistInput, "What to make it from.") input: PlaylistInput,
    @Ctx() context: Context,
  ): Promise<Playlist> {
    const size = inRange("size", input.size, 1, MAX_PLAYLIST_SIZE);
    for (const name of ["listenerKey", "experiment"] as const)
      inRange(`${name}.length`, input[name]?.length ?? 0, 0, MAX_KEY_CHARACTERS);
    const active = context.view;
    const buildId = input.build == null ? active.build.id : decodeId("Build", input.build);
    const view =
      buildId === active.build.id ? active : await otherView(active, await context.caller(), buildId);
    const listenerKey = input.listenerKey ?? undefined;
    const unknown: string[] = [];
    let history = historyOf(view, input, unknown);
    if (!(input.historyTrackKeys ?? input.history ?? input.seeds)) {
      if (listenerKey == null)
        throw new HorotoneError("BAD_USER_INPUT", "A playlist needs a history, seeds or a `listenerKey`.");
      const stored = await storedHistory(view, await context.caller(), listenerKey);
      if (stored) history = stored;
      else unknown.push(listenerKey);
    }

    const request = {
      size,
      history,
      day: input.week == null ? undefined : checkedDay("week", input.week),
      rules: rulesOf(view, input),
      seeds: seedsOf(view, input.seeds, unknown),
      adventure: adventureOf(input),
      listenerKey,
      model: input.model ?? undefined,
      experiment: input.experiment ?? context.config.experiment,
      variants: context.config.variants,
    };
    const { page, ...facts } = await context.pacer.run(() => makePlaylist(view, request));
    const listed = new ListedPage(page.explained);
    const items = page.items.map((_, at) => new PlaylistItem(listed, at));
    return Object.assign(new Playlist(page, unknown), facts, { items });
  }

  @Query(
    [ListenerPlayType],
    "What an ingested listener played, newest first. Null for an unknown listener. Needs a token.",
    { complexity: listCost<{ first: number }>(({ first }) => Math.min(first, HISTORY_SEEDS), STORE_COST) },
  )
  async listenerHistory(
    @Arg("key", String, "The listener, as the logs name them.") key: string,
    @Arg("first", Int, `How many, up to ${HISTORY_SEEDS}.`, { defaultValue: 100 })
    first: number,
    @Ctx() context: Context,
  ): Promise<ListenerPlayType[] | undefined> {
    const { view } = context;
    const count = inRange("first", first, 0, HISTORY_SEEDS);
    return (await storedHistory(view, await context.caller(), key))
      ?.sort((a, b) => b.lastPlayedAt - a.lastPlayedAt || b.plays - a.plays || a.entity - b.entity)
      .slice(0, count)
      .map(({ entity, plays, lastPlayedAt }) => ({
        entity: entityNode(view, entity),
        plays,
        lastPlayedAt: lastPlayedAt === 0 ? undefined : new Date(lastPlayedAt * 1000).toISOString(),
      }));
  }
}
