import type { Graph } from "../graph/graph.js";
import { KINDS, linkKindBetween, type EntityRef, type Kind } from "../core/kinds.js";
import type { ActionOf, RuleAction, Target } from "./rule.js";
import { derivedKey } from "../text/names.js";
import { findNamesake, keyFromName } from "./namesake.js";
import { Refusal, type ActionRequest } from "./request.js";
import { resolve, targetOf } from "./targets.js";

const RECOMMENDED: Kind[] = ["Artist", "Track"];

/** Looks up and checks the entities of editors' requests, in one graph. */
export class Drafter {
  /** `inForce` holds the actions of the rules that `graph` already shows. */
  constructor(
    private readonly graph: Graph,
    private readonly inForce: readonly RuleAction[],
  ) {}

  /** Throws a `Refusal` if the request makes no sense here. */
  draft(request: ActionRequest): RuleAction {
    switch (request.type) {
      case "block":
        return { ...request, entity: this.target(request.entity, "entity") };
      case "block-pair":
        return { ...request, ...this.pair(request) };
      case "link":
        return this.link(request);
      case "pin":
      case "promote": {
        const seed = request.seed ? this.target(request.seed, "seed") : null;
        return { ...request, entity: this.target(request.entity, "entity", RECOMMENDED), seed };
      }
      case "merge":
        return this.merge(request);
      case "split":
        return this.split(request);
      case "rename":
        return { ...request, entity: this.target(request.entity, "entity") };
      case "genre":
        return this.genre(request);
      case "performers":
        return this.performers(request);
      case "add":
        return this.add(request);
    }
  }

  private find(ref: EntityRef, field: string, kinds: readonly Kind[] = KINDS): number {
    if (!kinds.includes(ref.kind)) {
      throw new Refusal(
        "INVALID_INPUT",
        [field],
        `Expected an entity of the kind ${kinds.join(" or ")}, got ${ref.kind}.`,
      );
    }
    const entity = this.graph.find(ref);
    if (entity !== undefined) return entity;
    throw new Refusal(
      "NOT_FOUND",
      [field],
      `No ${ref.kind.toLowerCase()} has the key ${JSON.stringify(ref.key)}.`,
    );
  }

  private target(ref: EntityRef, field: string, kinds?: readonly Kind[]): Target {
    return targetOf(this.graph, this.find(ref, field, kinds));
  }

  private artists(refs: readonly EntityRef[]): Target[] {
    const distinct = new Set(refs.map((ref) => this.find(ref, "artists", ["Artist"])));
    return [...distinct].map((artist) => targetOf(this.graph, artist));
  }

  private pair(request: { entity: EntityRef; parent: EntityRef }): { entity: Target; parent: Target } {
    const parent = this.target(request.parent, "parent");
    const entity = this.target(request.entity, "entity");
    if (entity.kind !== parent.kind || entity.key !== parent.key) return { entity, parent };
    throw new Refusal("INVALID_INPUT", ["entity"], "The parent and the child are the same entity.");
  }

  private link(request: ActionRequest & { type: "link" }): RuleAction {
    const { entity, parent } = this.pair(request);
    if (linkKindBetween(parent.kind, entity.kind)) return { ...request, entity, parent };
    throw new Refusal(
      "INVALID_INPUT",
      ["entity"],
      `No kind of link leads from ${parent.kind} to ${entity.kind}.`,
    );
  }

  private merge(request: ActionRequest & { type: "merge" }): RuleAction {
    const entity = this.target(request.entity, "entity");
    const into = this.target(request.into, "into", [entity.kind]);
    if (entity.key !== into.key) return { ...request, entity, into };
    throw new Refusal("CONFLICT", ["into"], `Both are “${into.name}” already.`);
  }

  private split(request: ActionRequest & { type: "split" }): RuleAction {
    const found = this.find(request.entity, "entity", RECOMMENDED);
    const entity = targetOf(this.graph, found);
    const aliases = this.graph.data.entities.details[found]?.aliases ?? [];
    const alias = aliases.find((spelling) => spelling.normalize() === request.alias.normalize());
    if (alias !== undefined) return { ...request, entity, alias };
    const choice = aliases.length > 0 ? `Choose from ${JSON.stringify(aliases)}.` : "It has no other.";
    const hint = this.graph.overlay.absorbed.has(found)
      ? " To reverse an editor's merge, undo that rule."
      : "";
    throw new Refusal(
      "NOT_FOUND",
      ["alias"],
      `The logs do not spell “${entity.name}” as “${request.alias}”. ${choice}${hint}`,
    );
  }

  /** The genre of this name, which need not exist yet. */
  private genreNamed(name: string): Target {
    const genre = findNamesake(this.graph, { kind: "Genre", name });
    return genre === undefined
      ? { kind: "Genre", key: derivedKey("Genre", name), name, otherKeys: [] }
      : targetOf(this.graph, genre);
  }

  /** The correction that a new one supersedes. It alone still knows what the catalogue said. */
  private superseded<Type extends "genre" | "performers">(
    type: Type,
    entity: number,
  ): ActionOf<Type> | undefined {
    return this.inForce.find(
      (action): action is ActionOf<Type> =>
        action.type === type && resolve(this.graph, action.entity) === entity,
    );
  }

  private genre(request: ActionRequest & { type: "genre" }): RuleAction {
    const { graph } = this;
    const artist = this.find(request.entity, "entity", ["Artist"]);
    const present = graph.parents(artist).find(({ entity }) => graph.kind(entity) === "Genre");
    const { previous } = this.superseded("genre", artist) ?? {
      previous: present ? targetOf(graph, present.entity) : null,
    };
    return { ...request, entity: targetOf(graph, artist), genre: this.genreNamed(request.genre), previous };
  }

  private performers(request: ActionRequest & { type: "performers" }): RuleAction {
    const { graph } = this;
    const track = this.find(request.entity, "entity", ["Track"]);
    const previous =
      this.superseded("performers", track)?.previous ??
      Array.from(graph.performers(track), (artist) => targetOf(graph, artist));
    return { ...request, entity: targetOf(graph, track), artists: this.artists(request.artists), previous };
  }

  private add(request: ActionRequest & { type: "add" }): RuleAction {
    const { graph } = this;
    const { kind, name, details } = request;
    const artists = this.artists(request.artists);
    const genre = kind === "Artist" && request.genre ? this.genreNamed(request.genre) : null;
    const firstPlays = request.firstPlays.map(({ station, plays }) => ({
      station: this.target(station, "firstPlays", ["Station", "Artist"]),
      plays,
    }));
    if (artists.length === 0 && kind === "Track") {
      throw new Refusal("INVALID_INPUT", ["artists"], "A track needs an artist.");
    }
    if (artists.length + firstPlays.length === 0 && !(genre && graph.find(genre) !== undefined)) {
      throw new Refusal(
        "INVALID_INPUT",
        ["artists"],
        "Give a similar artist, a first play or a known genre to place it by.",
      );
    }
    const entity = { kind, key: request.key ?? keyFromName(graph, request, artists[0]), name, otherKeys: [] };
    const namesake = findNamesake(graph, entity, artists[0]);
    // A given id always wins, so it may stand beside a namesake.
    const existing = graph.find(entity) ?? (request.key === undefined ? namesake : undefined);
    if (existing !== undefined && (graph.provisional(existing) || graph.plays(existing) > 0)) {
      const problem = `“${graph.name(existing)}” exists already, with the key ${JSON.stringify(graph.key(existing))}.`;
      throw new Refusal("CONFLICT", [request.key === undefined ? "name" : "key"], problem);
    }
    // One that only a catalogue lists has no links yet, and gets them from this rule.
    const target = existing === undefined ? entity : targetOf(graph, existing);
    return {
      type: "add",
      entity: target,
      artists,
      genre,
      firstPlays,
      details,
      matchByName: namesake === undefined,
    };
  }
}
