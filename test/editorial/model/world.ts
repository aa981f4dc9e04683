/** What docs/editors.md says is true after a history. Every answer is worked out from the rules on each call. */
import {
  ECHOES,
  FORMAT_OF,
  GENRES_OF,
  kindOf,
  LIVE_ECHO,
  nameOf,
  OTHER_MOTH,
  type Kind,
  type Thing,
} from "./catalogue.js";
import {
  inForce,
  join,
  knowsOtherMoth,
  thingsOf,
  otherOf,
  standingMerges,
  type Build,
  type Heads,
  type History,
  type Rule,
  type RuleOf,
} from "./history.js";

export type Origin = "counts" | "catalogue" | "editor" | "addition";
export interface Link {
  parent: Thing;
  child: Thing;
  origins: Origin[];
  /** The docs allow it to be there or not. */
  isOptional: boolean;
}

const LINK_KINDS: Partial<Record<`${Kind} ${Kind}`, string>> = {
  "Format Station": "INCLUDES_STATION",
  "Genre Artist": "INCLUDES_ARTIST",
  "Station Artist": "SPINS_ARTIST",
  "Station Track": "SPINS_TRACK",
  "Artist Artist": "FEATURES_ARTIST",
  "Artist Track": "FEATURES_TRACK",
};
export const linkKindOf = (parent: Thing, child: Thing): string | undefined =>
  parent === child ? undefined : LINK_KINDS[`${kindOf(parent)} ${kindOf(child)}`];

export const unique = <Item>(items: (Item | undefined)[]): Item[] =>
  [...new Set(items)].filter((item) => item !== undefined);

/** Past a rollback, only blocks on a part that was split off still hold. */
const isWaiting = (rule: Rule, build: Build): boolean =>
  !["block", "block-pair", "split"].includes(rule.type) &&
  thingsOf(rule).includes(OTHER_MOTH) &&
  !knowsOtherMoth(build);

/** An entity is named by its head. */
export class World {
  readonly rules: Rule[];
  readonly build: Build;
  /** The rules that are not waiting for another build. */
  readonly holding: Rule[];
  private readonly heads: Heads;

  /** The docs leave open whether a genre with no artists exists, so `servedGenres` says which of those do. */
  constructor({ rules, active }: History, servedGenres: Thing[]) {
    this.rules = rules.map((rule) => ({ ...rule }));
    this.holding = this.rules.filter((rule) => !isWaiting(rule, active));
    this.build = active;
    const added = inForce(rules, "add").map(({ subject }) => subject);
    const genres = [...[...GENRES_OF.values()].flat(), ...inForce(rules, "genre").map(({ other }) => other)];
    this.heads = new Map([...[...added, ...genres].map((one) => [one, one] as const), ...active.heads]);
    for (const { subject, other } of standingMerges(rules)) join(this.heads, subject, other);

    const used = this.entities("Artist").map((artist) => this.genre(artist));
    for (const genre of this.entities("Genre"))
      if (!used.includes(genre) && !servedGenres.includes(genre))
        for (const member of this.members(genre)) this.heads.delete(member);
  }

  /** The entity that a thing is part of, if it exists. */
  head(thing: Thing | undefined): Thing | undefined {
    return thing && this.heads.get(thing);
  }

  /** The entity that a rule about this thing reaches. A duplicate passes its rules on even if the build lacks it. */
  target(thing: Thing | undefined): Thing | undefined {
    return (
      this.head(thing) ??
      this.head(standingMerges(this.rules).findLast(({ subject }) => subject === thing)?.other)
    );
  }

  things(kind?: Kind): Thing[] {
    return [...this.heads.keys()].filter((thing) => !kind || kindOf(thing) === kind);
  }

  entities(kind?: Kind): Thing[] {
    return this.things(kind).filter((thing) => this.head(thing) === thing);
  }

  members(entity: Thing): Thing[] {
    return this.things().filter((thing) => this.head(thing) === entity);
  }

  /** Corrections belong to the thing that they were made for, and do not pass from a duplicate to its survivor. */
  private newest<Type extends Rule["type"]>(type: Type, thing: Thing): RuleOf<Type> | undefined {
    return inForce(this.holding, type).findLast(({ subject }) => subject === thing);
  }

  name(entity: Thing): string {
    return this.newest("rename", entity)?.value ?? this.build.names.get(entity) ?? nameOf(entity);
  }

  /** Its name, and all the older ones that still lead to it. */
  names(entity: Thing): string[] {
    const renames = inForce(this.holding, "rename").filter(({ subject }) => subject === entity);
    const logged = this.members(entity).map((member) => this.build.names.get(member) ?? nameOf(member));
    return unique([this.name(entity), ...logged, ...renames.map(({ value }) => value)]);
  }

  provisional(entity: Thing): boolean {
    return !this.build.heads.has(entity);
  }

  performers(track: Thing): Thing[] {
    const credits =
      this.newest("performers", track)?.artists ??
      this.build.logs.credits.get(track) ??
      this.newest("add", track)?.artists;
    return unique((credits ?? []).map((artist) => this.head(artist)));
  }

  private ownGenre(artist: Thing): Thing | undefined {
    return (
      this.newest("genre", artist)?.other ??
      this.build.passedOn.get(artist) ??
      this.build.logs.genres.get(artist)?.[0] ??
      this.newest("add", artist)?.other
    );
  }

  /** An artist with no genre takes that of the first duplicate that brought one, or else one that links to her. */
  genre(entity: Thing): Thing | undefined {
    if (kindOf(entity) === "Track") return this.genre(this.performers(entity)[0]!);
    const merges = this.rules.filter(
      ({ type, subject }) => type === "merge" && this.head(subject) === entity,
    );
    const donors = new Set([entity]);
    for (const donor of donors)
      for (const merge of merges) if (otherOf(merge) === donor) donors.add(merge.subject);
    const inherited = [...donors, ...this.members(entity)].map((artist) => this.ownGenre(artist));
    const linked = inForce(this.holding, "link")
      .filter(({ subject, other }) => kindOf(other) === "Genre" && this.head(subject) === entity)
      .map(({ other }) => other);
    return this.head(unique([...inherited, ...linked])[0]);
  }

  /** Versions of one song give the same answer. */
  song(track: Thing): string {
    return [...ECHOES, LIVE_ECHO].includes(track) ? `Echo by ${this.performers(track)[0]}` : track;
  }

  private isCovered(entity: Thing, covers: Thing[]): boolean {
    const targets = kindOf(entity) === "Track" ? [entity, ...this.performers(entity)] : [entity];
    return covers.some((thing) => targets.includes(this.target(thing)!));
  }

  blocked(entity: Thing): boolean {
    return inForce(this.holding, "block").some(({ covers }) => this.isCovered(entity, covers));
  }

  pairBlocked(parent: Thing, child: Thing): boolean {
    return inForce(this.holding, "block-pair").some(
      ({ covers, otherCovers }) =>
        otherCovers.some((thing) => this.target(thing) === parent) && this.isCovered(child, covers),
    );
  }

  /** A track stands for its performers when it is a seed. */
  blockedFrom(seed: Thing, item: Thing): boolean {
    const parents = kindOf(seed) === "Track" ? [seed, ...this.performers(seed)] : [seed];
    return this.blocked(item) || parents.some((parent) => this.pairBlocked(parent, item));
  }

  /** Every link, blocked or not. */
  links(): Link[] {
    const links: Link[] = [];
    const add = (origin: Origin, from: Thing | undefined, to: Thing, isOptional = false): void => {
      const [parent, child] = [this.target(from), this.target(to)];
      if (!parent || !child || parent === child) return;
      const known = links.find((link) => link.parent === parent && link.child === child);
      if (!known) return void links.push({ parent, child, origins: [origin], isOptional });
      known.origins.push(origin);
      known.isOptional &&= isOptional;
    };
    for (const [parent, child] of this.build.links) add("counts", parent, child);
    for (const [station, format] of FORMAT_OF) add("catalogue", format, station);
    for (const artist of this.entities("Artist")) {
      add("catalogue", this.genre(artist), artist);
      // A duplicate's genre lists the survivor until a build makes the merge, unless perhaps a genre was set.
      const members = this.members(artist);
      const isCorrected = this.rules.some(
        (rule) => ["genre", "add"].includes(rule.type) && otherOf(rule) && members.includes(rule.subject),
      );
      for (const member of members) {
        const builtAs = this.build.heads.get(member) ?? member;
        if (builtAs !== artist)
          add("catalogue", this.ownGenre(member), artist, isCorrected || builtAs !== member);
      }
    }
    for (const { subject, other } of inForce(this.holding, "link")) add("editor", other, subject);
    for (const { subject, artists, station } of inForce(this.holding, "add")) {
      // An addition keeps the links that came with it until it, or its survivor, has plays.
      if (!this.provisional(subject) || !this.provisional(this.head(subject)!)) continue;
      // The docs do not say whether a single's links follow when its performers change.
      const performers = kindOf(subject) === "Track" ? this.performers(this.head(subject)!) : artists;
      const isChanged = this.head(subject) !== subject || this.newest("performers", subject) !== undefined;
      for (const artist of [...artists, ...performers])
        add("addition", artist, subject, isChanged && kindOf(subject) === "Track");
      add("addition", station, subject);
    }
    return links;
  }

  /** All that a list of this kind holds for a seed, in no order, if versions of a song may repeat. */
  listed(seed: Thing, kind: Kind): Thing[] {
    return this.entities(kind).filter((item) => item !== seed && !this.blockedFrom(seed, item));
  }

  /** The pin or promotion that holds for each item of a list, the newest first. */
  winners<Type extends "pin" | "promote">(type: Type, seed: Thing, kind: Kind): Map<Thing, number> {
    const listed = this.listed(seed, kind);
    const winners = new Map<Thing, number>();
    for (const { subject, other, value } of inForce<"pin" | "promote">(this.holding, type).reverse()) {
      const item = this.target(subject);
      if (item && listed.includes(item) && (!other || this.target(other) === seed) && !winners.has(item))
        winners.set(item, value);
    }
    return winners;
  }

  /** The place of each pinned item, from 1, in a list that is long enough. */
  places(seed: Thing, kind: Kind): Map<Thing, number> {
    const pins = this.winners("pin", seed, kind);
    const asked = [...pins.values()];
    const places = new Map<Thing, number>();
    const isTaken = (place: number): boolean => [...places.values()].includes(place);
    for (const [item, position] of [...pins].sort(([, one], [, other]) => one - other)) {
      let place = position;
      if (isTaken(place)) while (isTaken(place) || asked.includes(place)) place++;
      places.set(item, place);
    }
    return places;
  }
}
