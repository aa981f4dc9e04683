import { z } from "zod";
import type { EntityDetails } from "../../core/entities.js";
import { isBlocked } from "../../graph/blocks.js";
import type { GraphEditor } from "../../graph/editor.js";
import type { Graph } from "../../graph/graph.js";
import { addedLinks } from "../../graph/links.js";
import { findByName, spelled, surelyNamed } from "../../graph/lookup.js";
import type { Tie } from "../../graph/provisional.js";
import { songOf, tracksTitled } from "../../graph/songs.js";
import { derivedKey, distinguished, formOf, plainIsrc } from "../../text/names.js";
import { artists, LIMITS, name, ref, Refusal, text } from "../fields.js";
import { survivorsOf } from "../identity.js";
import type { RuleSet, Ruling } from "../rule-set.js";
import { isStanding, type Rule, type Target } from "../rule.js";
import {
  listed,
  named,
  refOf,
  requireArtists,
  requireTarget,
  resolve,
  resolveEach,
  targetOf,
} from "../targets.js";
import { addMissingGenre, genreNamed, giveGenre } from "./genre.js";
import type { RuleKind } from "./kind.js";
import { addMissingArtists, type Performers } from "./performers.js";

export interface Add {
  type: "add";
  entity: Target;
  /** A track's performers, or the artists that a new artist sounds like. */
  artists: Target[];
  genre: Target | null;
  /** Its plays so far, on live stations and artists' stations. */
  firstPlays: { station: Target; plays: number }[];
  details: EntityDetails;
  /** Whether a build's entity of the same name, and lead artist, is this one whatever its key. */
  matchByName: boolean;
}

/** With this many plays, a station counts for half of what it ever can. */
const HALF_STRENGTH_PLAYS = 10;
/** How a new single stands among its own artist's links, or a new artist among a similar artist's. */
const ARTIST_STRENGTH = 0.9;
/** A genre is broad, so it only hints at where an artist lies. */
const GENRE_WEIGHT = 0.05;
const CREDITS_NAMED = 5;

const details = z.object({
  album: name.optional(),
  durationSeconds: z.number().positive().optional(),
  artworkUrl: z
    .url({ protocol: /^https?$/ })
    .max(LIMITS.urlLength)
    .optional(),
  isrc: z
    .string()
    .transform(plainIsrc)
    .pipe(z.string().regex(/^[A-Z0-9]{12}$/, "must be 12 letters and digits"))
    .optional(),
  explicit: z.boolean().optional(),
  markets: z
    .array(
      z
        .string()
        .trim()
        .toUpperCase()
        .regex(/^[A-Z]{2}$/, "must be a two-letter country code"),
    )
    .min(1)
    .max(LIMITS.markets)
    .optional(),
  availableFrom: z.iso.date().optional(),
  availableTo: z.iso.date().optional(),
});

const request = z.object({
  type: z.literal("add"),
  kind: z.enum(["Artist", "Track"]),
  name,
  key: text(LIMITS.keyLength).optional(),
  artists: artists.default([]),
  genre: name.optional(),
  firstPlays: z
    .array(z.object({ station: ref, plays: z.int().positive() }))
    .max(LIMITS.firstPlays)
    .default([]),
  details: details.prefault({}),
});

type Named = Pick<Target, "kind" | "name">;

function isNamesakesKey(graph: Graph, key: string, name: string): boolean {
  const holder = graph.find({ kind: "Artist", key });
  return (
    holder !== undefined &&
    spelled(graph, "Artist", name).includes(holder) &&
    !surelyNamed(graph, "Artist", name).includes(holder)
  );
}

/** The key that ingest derives from this name. A track's needs its lead artist, as the logs spell it. */
function keyFromName(graph: Graph, { kind, name }: Named, lead?: Target): string {
  const artist = lead && resolve(graph, lead);
  const isBuilt = artist !== undefined && !graph.isProvisional(artist);
  const key = derivedKey(kind, name, isBuilt ? graph.asBuilt.name(artist) : lead?.name);
  // An artist's key may be a namesake's, as `william` is will.i.am's. Such a namesake's tracks follow its own key.
  if (kind === "Artist") return isNamesakesKey(graph, key, name) ? distinguished(key, formOf(name)) : key;
  const stem = key.slice(0, key.indexOf("/"));
  return artist !== undefined && graph.key(artist).startsWith(`${stem}~`)
    ? graph.key(artist) + key.slice(stem.length)
    : key;
}

/** The entity of this name, for a track the one by `lead`, under whatever key the graph has it. */
function findNamesake(graph: Graph, entity: Named, lead?: Target): number | undefined {
  const byKey = graph.find({ kind: entity.kind, key: keyFromName(graph, entity, lead) });
  if (byKey !== undefined) return byKey;
  if (entity.kind !== "Track")
    return surelyNamed(graph, entity.kind, entity.name).length > 0
      ? findByName(graph, entity.kind, entity.name)
      : undefined;
  const artist = lead && resolve(graph, lead);
  return artist === undefined ? undefined : tracksTitled(graph, artist, entity.name)[0];
}

/** The stations that played it, each with a strength from 0 to 1, the strongest first. */
function stationsOf(graph: Graph, { firstPlays }: Add): Tie[] {
  const stations = firstPlays.flatMap(({ station, plays }) =>
    resolveEach(graph, [station]).map((entity) => ({
      entity,
      weight: plays / (plays + HALF_STRENGTH_PLAYS),
    })),
  );
  return stations.sort((a, b) => b.weight - a.weight);
}

/** Whether the logs lack an entity: it is provisional, or only a catalogue lists it. */
function awaitsPlays(graph: Graph, entity: number): boolean {
  return graph.isProvisional(entity) || graph.plays(entity) === 0;
}

function addEntity(action: Add, editing: Ruling<GraphEditor>): void {
  const { graph } = editing;
  const { entity: target, artists, genre, firstPlays, matchByName } = action;
  const isTrack = target.kind === "Track";
  // The entity of the build, or of an earlier rule, that the addition turns out to be.
  let entity =
    graph.find(target) ?? (matchByName ? findNamesake(graph.asBuilt, target, artists[0]) : undefined);
  // After a rollback, its key leads back to the duplicate that a later build merged into it.
  const isDuplicate = (found: number): boolean =>
    graph.key(found) !== target.key &&
    survivorsOf(editing.rules, graph.ref(found), () => true).some(({ key }) => key === target.key);
  if (entity === undefined || isDuplicate(entity)) {
    const stations = stationsOf(graph, action);
    if (isTrack) addMissingArtists(editing, artists, stations);
    const known = resolveEach(graph, artists);
    if (isTrack && known.length === 0) return;
    const ties = [
      ...known.map((artist) => ({ entity: artist, weight: 1 })),
      ...stations,
      ...resolveEach(graph, [genre]).map((found) => ({ entity: found, weight: GENRE_WEIGHT })),
    ];
    entity = graph.add(
      target,
      ties,
      firstPlays.reduce((sum, { plays }) => sum + plays, 0),
    );
    if (isTrack) graph.credit(entity, known);
  }
  graph.addKey(target, entity);
  // Logs seldom say that a track is explicit or limited to some markets, and that must not be lost.
  graph.addDetails(entity, action.details);
  addMissingGenre(editing, genre, entity);
}

function addLinks(action: Add, editing: Ruling<GraphEditor>): void {
  const { graph } = editing;
  const child = resolve(graph, action.entity);
  if (child === undefined) return;
  const isWaiting = awaitsPlays(graph, child);
  // Once the logs have the artist, a genre from the catalogue comes first.
  if (action.genre) giveGenre(editing, action, { ifUnset: !isWaiting });
  if (!isWaiting) return;
  const artists = resolveEach(graph, action.artists).map((entity) => ({ entity, weight: ARTIST_STRENGTH }));
  for (const { entity: parent, weight } of [...stationsOf(graph, action), ...artists])
    graph.link({ parent, child, strength: weight, origin: "arrival" });
}

/** The standing rules that credit an artist on a track. */
function creditsOf(rules: RuleSet, { key }: Target): Rule<Add | Performers>[] {
  return [...rules.of<Add>("add"), ...rules.of<Performers>("performers")].filter(
    (rule) =>
      isStanding(rule, rules.now) &&
      rule.action.entity.kind === "Track" &&
      rule.action.artists.some((artist) => artist.key === key),
  );
}

function versionNote(graph: Graph, track: number): string | undefined {
  const [lead] = graph.performers(track);
  const isVersion = (other: number): boolean =>
    other !== track && songOf(graph, other) === songOf(graph, track);
  const version = lead === undefined ? undefined : graph.tracksBy(lead).find(isVersion);
  return version === undefined
    ? undefined
    : `It is a version of ${graph.label(version)}, and by default a list has only the one that ranks higher.`;
}

export const add: RuleKind<Add, typeof request> = {
  meaning: "Adds a track or an artist that the logs do not have yet.",
  request,
  draft(asked, { graph }) {
    const { type, kind, name, details } = asked;
    const artists = requireArtists(graph, asked.artists);
    const genre = kind === "Artist" && asked.genre ? genreNamed(graph, asked.genre) : null;
    const firstPlays = asked.firstPlays.map(({ station, plays }) => ({
      station: requireTarget(graph, station, "firstPlays", ["Station", "Artist"]),
      plays,
    }));
    if (artists.length === 0 && kind === "Track")
      throw new Refusal("INVALID_INPUT", ["artists"], "A track needs an artist.");
    if (artists.length + firstPlays.length + resolveEach(graph, [genre]).length === 0) {
      const problem = "Give a similar artist, a first play or a known genre to place it by.";
      throw new Refusal("INVALID_INPUT", ["artists"], problem);
    }
    const namesake = findNamesake(graph, asked, artists[0]);
    // A given id always wins, so it may stand beside a namesake.
    const existing = asked.key === undefined ? namesake : graph.find({ kind, key: asked.key });
    const fresh = { kind, key: asked.key ?? keyFromName(graph, asked, artists[0]), otherKeys: [] };
    const entity = { ...(existing === undefined ? fresh : targetOf(graph, existing)), name };
    return { type, entity, artists, genre, firstPlays, details, matchByName: namesake === undefined };
  },
  check({ entity: target }, { graph }, asked) {
    const entity = graph.find(target);
    // One that only a catalogue lists has no links yet, and gets them from this rule.
    if (entity === undefined || (!graph.isProvisional(entity) && graph.plays(entity) === 0)) return;
    const problem = `“${graph.name(entity)}” exists already, with the key ${JSON.stringify(graph.key(entity))}.`;
    throw new Refusal("CONFLICT", [asked.key === undefined ? "name" : "key"], problem);
  },
  others: ({ artists, genre, firstPlays }) => [
    ...artists,
    genre,
    ...firstPlays.map(({ station }) => station),
  ],
  describe: ({ entity, artists }) =>
    `Add ${named(entity)}${entity.kind === "Track" ? ` by ${listed(artists)}` : ""}.`,
  toRow({ artists, genre, firstPlays, details }) {
    const plays = firstPlays.map((first) => ({ ...first, station: refOf(first.station) }));
    return {
      value: JSON.stringify({ artists: artists.map(refOf), genre: genre?.name, firstPlays: plays, details }),
    };
  },
  fromRow: (row) => ({ ...(row.json() as object | undefined), ...row.newEntity() }),
  steps: { addEntities: addEntity, amend: addLinks },
  holds: (_, entity, { graph }) =>
    graph.isProvisional(entity) ||
    !awaitsPlays(graph, entity) ||
    addedLinks(graph, entity, "parents").some(({ origin }) => origin === "arrival"),
  preview: (_, entity, { after: { graph } }) => ({
    notes: [
      isBlocked(graph, entity)
        ? "A block covers it, so it will not be recommended."
        : graph.isProvisional(entity)
          ? "It is provisional, and can be recommended at once. The first build whose logs have it takes it over."
          : "The catalogue lists it already, with no plays. It is now linked, and can be recommended at once.",
      versionNote(graph, entity),
    ],
  }),
  checkUndo({ entity: artist }, { graph, rules }) {
    const entity = graph.findExactly(artist);
    if (artist.kind !== "Artist" || entity === undefined || !graph.isProvisional(entity)) return;
    const credits = creditsOf(rules, artist).map(({ id, action }) => `“${action.entity.name}” (rule ${id})`);
    if (credits.length === 0) return;
    const problem = `${artist.name} is still credited on ${credits.slice(0, CREDITS_NAMED).join(", ")}. Undo that first.`;
    throw new Refusal("CONFLICT", ["id"], problem);
  },
  previewUndo: (_, entity, { after }) => ({
    notes: [
      !after.graph.isProvisional(entity) && "The active build has it, so it stays. Block it to keep it out.",
    ],
  }),
};
