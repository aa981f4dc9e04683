import { z } from "zod";
import type { ListRequest } from "../../app/recommend/list.js";
import type { View } from "../../app/serving/view.js";
import { HorotoneError } from "../../core/errors.js";
import type { Seed } from "../../ranking/recommender.js";
import type { ListenerPlay } from "../../core/store.js";
import { requireRights } from "../../playlist/require-rights.js";
import { defaultRules, type BusinessRules } from "../../playlist/rules.js";
import { summed } from "../../ranking/seeds.js";
import { findById } from "../entities/ids.js";
import { inRange } from "../relay/connection.js";
import {
  MAX_LISTED,
  MAX_SEEDS,
  type ListArgs,
  type PlaylistInput,
  type RulesInput,
  type SeedInput,
} from "./inputs.js";

const MAX_WEIGHT = 1000;
const MAX_SPACING = 20;
const QUOTED_LENGTH = 200;

const DAY = z.iso.date().describe("a day such as 2026-03-01");
const MOMENT = z
  .union([DAY, z.iso.datetime({ offset: true })])
  .describe("a day or a time such as 2026-03-01T20:15:00Z");
const MARKET = z
  .string()
  .trim()
  .regex(/^[a-z]{2}$/i)
  .describe("a two-letter country code such as US");

function refuse(name: string, expected: string, value: string): never {
  const got = JSON.stringify(value.slice(0, QUOTED_LENGTH));
  throw new HorotoneError("BAD_USER_INPUT", `\`${name}\` must be ${expected}, got ${got}.`);
}

function checked(name: string, value: string, schema: z.ZodType<string>): string {
  return schema.safeParse(value).data ?? refuse(name, schema.description!, value);
}

export function checkedDay(name: string, value: string): string {
  return checked(name, value, DAY);
}

function limited<Item>(
  name: string,
  list: readonly Item[] | null | undefined,
  limit: number,
): readonly Item[] {
  if (!list || list.length <= limit) return list ?? [];
  throw new HorotoneError("BAD_USER_INPUT", `\`${name}\` may hold up to ${limit} items, got ${list.length}.`);
}

/** Seeds that name the same entity add up. Those that name nothing go to `unknown`, as they were given. */
export function seedsOf(
  view: View,
  inputs: readonly SeedInput[] | null | undefined,
  unknown: string[],
): Seed[] {
  const seeds: Seed[] = [];
  for (const { id, kind, key, weight } of limited("seeds", inputs, MAX_SEEDS)) {
    if (id == null ? kind == null || key == null : key != null) {
      throw new HorotoneError("BAD_USER_INPUT", "A seed needs either `id`, or `kind` and `key`.");
    }
    inRange("weight", weight, -MAX_WEIGHT, MAX_WEIGHT);
    const entity = id == null ? view.graph.find({ kind: kind!, key: key! }) : findById(view, id);
    if (entity === undefined) unknown.push(id ?? key!);
    else seeds.push({ entity, weight });
  }
  return summed(seeds);
}

export function historyOf({ graph }: View, input: PlaylistInput, unknown: string[]): ListenerPlay[] {
  const keyed = limited("historyTrackKeys", input.historyTrackKeys, MAX_LISTED).map((trackKey) => ({
    trackKey,
    plays: 1,
    playedAt: null,
  }));
  return [...keyed, ...limited("history", input.history, MAX_LISTED)].flatMap(
    ({ trackKey, plays, playedAt }) => {
      const lastPlayedAt = playedAt == null ? 0 : Date.parse(checked("playedAt", playedAt, MOMENT)) / 1000;
      const entity = graph.find({ kind: "Track", key: trackKey });
      if (entity === undefined) unknown.push(trackKey);
      return entity === undefined
        ? []
        : [{ entity, plays: inRange("plays", plays, 1, 2 ** 31), lastPlayedAt }];
    },
  );
}

/** A listener may well have played a track that the build lacks, so an unknown key is no error. An id is one. */
function playedTracks(view: View, keys: RulesInput["recentlyPlayed"]): number[] {
  return limited("recentlyPlayed", keys, MAX_LISTED).flatMap((key, at) => {
    const track = view.graph.find({ kind: "Track", key });
    if (track === undefined && findById(view, key) !== undefined)
      refuse(`recentlyPlayed[${at}]`, "a track's key and not an id", key);
    return track ?? [];
  });
}

/** The rules for a list of `kind`. One that could not do what it says is refused. */
export function rulesOf(
  view: View,
  input: RulesInput | null | undefined,
  kind: ListRequest["kind"] = "Track",
): BusinessRules {
  if (!input) return defaultRules();
  const { maxPerArtist, artistSpacing, market, availableOn } = input;
  const entities = (name: "allow" | "deny"): number[] =>
    limited(name, input[name], MAX_LISTED).map(
      (id, at) => findById(view, id) ?? refuse(`${name}[${at}]`, "the id of an entity in this build", id),
    );
  const rules = {
    maxPerArtist: maxPerArtist == null ? undefined : inRange("maxPerArtist", maxPerArtist, 1, MAX_LISTED),
    artistSpacing:
      artistSpacing == null ? undefined : inRange("artistSpacing", artistSpacing, 0, MAX_SPACING),
    oneVersionPerSong: input.oneVersionPerSong,
    recentlyPlayed: playedTracks(view, input.recentlyPlayed),
    excludeSeedArtists: input.excludeSeedArtists,
    allowExplicit: input.allowExplicit,
    market: market == null ? undefined : checked("market", market, MARKET).toUpperCase(),
    availableOn: availableOn == null ? defaultRules().availableOn : checkedDay("availableOn", availableOn),
    allow: input.allow ? entities("allow") : undefined,
    deny: entities("deny"),
  };
  if (kind === "Track") requireRights(view.graph, rules);
  return rules;
}

export function adventureOf({ adventure }: { adventure?: number | null }): number | undefined {
  return adventure == null ? undefined : inRange("adventure", adventure, 0, 1);
}

export function listRequest(
  view: View,
  kind: ListRequest["kind"],
  seeds: Seed[],
  args: ListArgs,
): ListRequest {
  return {
    kind,
    seeds,
    model: args.model ?? "default",
    adventure: adventureOf(args),
    rules: rulesOf(view, args.rules, kind),
  };
}
