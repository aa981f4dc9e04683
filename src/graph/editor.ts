import { cached } from "../core/cached.js";
import type { EntityDetails } from "../core/entities.js";
import { refText, type EntityRef } from "../core/kinds.js";
import { Graph } from "./graph.js";
import { groupsInBuild } from "./groups.js";
import { scoreOfStrength } from "./links.js";
import { Overlay, type AddedLink } from "./overlay.js";
import { provisionalPoint, type Tie } from "./provisional.js";
import { fileByTitle } from "./songs.js";

/**
 * A graph while rules are being applied to it. Every read sees every change before it. Merges come before links,
 * blocks and pins, which are kept under the entities that they are given. Of two changes to one fact, the later wins.
 */
export class GraphEditor extends Graph {
  private steerCount = 0;
  private readonly withOwnGenre = new Set<number>();

  constructor({ asBuilt }: Graph) {
    super(asBuilt.data, new Overlay(), asBuilt);
  }

  /** Nothing is remembered, since the next change may outdate it. */
  override once<Value>(make: (graph: this) => Value): Value {
    return make(this);
  }

  /** The graph as it now stands. The editor must not be used afterwards. */
  finish(): Graph {
    return new Graph(this.data, this.overlay, this.asBuilt);
  }

  /** Adds an entity that the build lacks, at a point that depends on its key and its ties alone. */
  add({ kind, key, name }: EntityRef & { name: string }, ties: readonly Tie[], plays = 0): number {
    const entity = this.count;
    const added = { kind, key, name, plays, vector: provisionalPoint(this, { kind, key }, ties) };
    this.overlay.provisional.push(added);
    this.addKey(added, entity);
    // An earlier build may have had it under another key, which clients have saved.
    const builtAs = this.redirect(added);
    if (this.findExactly(builtAs) === undefined) this.addKey(builtAs, entity);
    this.respell(entity);
    return entity;
  }

  addKey(ref: EntityRef, entity: number): void {
    this.overlay.addedKeys.set(refText(ref), entity);
  }

  /** What the entity has already wins. */
  addDetails(entity: number, details: EntityDetails | null): void {
    this.overlay.details.set(entity, { ...details, ...this.details(entity) });
    this.respell(entity);
  }

  addAliases(entity: number, spellings: readonly string[]): void {
    const aliases = [...new Set([...this.spellings(entity), ...spellings])].slice(1);
    this.overlay.details.set(entity, { ...this.details(entity), aliases });
    this.respell(entity);
    if (this.kind(entity) === "Track") fileByTitle(this, this.overlay.titles, entity);
  }

  rename(entity: number, name: string): void {
    const former = this.name(entity);
    this.overlay.names.set(entity, name);
    this.addAliases(entity, [former]);
    this.regroup(entity);
    // A search finds a track by its artists' names too.
    if (this.kind(entity) === "Artist") for (const track of this.tracksBy(entity)) this.respell(track);
  }

  /** The survivor takes the duplicate's spellings and the details that it lacks, as it will in the next build. */
  merge(duplicate: number, survivor: number): void {
    const { mergedInto, absorbed } = this.overlay;
    const members = this.members(duplicate);
    this.addDetails(survivor, this.details(duplicate));
    this.addAliases(survivor, this.spellings(duplicate));
    for (const member of members) mergedInto.set(member, survivor);
    absorbed.delete(duplicate);
    cached(absorbed, survivor, () => []).push(...members);
    for (const entity of [duplicate, survivor]) this.regroup(entity);
  }

  credit(track: number, artists: readonly number[]): void {
    const { performers, credits } = this.overlay;
    this.regroup(track);
    for (const artist of performers.get(track) ?? []) credits.get(artist)!.delete(track);
    for (const artist of artists) cached(credits, artist, () => new Set()).add(track);
    performers.set(track, artists);
    this.regroup(track);
    this.respell(track);
    fileByTitle(this, this.overlay.titles, track);
  }

  /**
   * Replaces an artist's primary genre. Links that editors added from other genres stay. `owner` is the member that it was
   * meant for. It gives way to a genre of the members before `owner` and, with `ifUnset`, to that of `owner` too.
   */
  setGenre(artist: number, genre: number | null, { ifUnset = false, owner = artist } = {}): void {
    const members = this.members(artist);
    const hasGenre = (member: number): boolean =>
      this.withOwnGenre.has(member) ||
      (!this.isProvisional(member) && groupsInBuild(this, member).length > 0);
    const givesWay = members.slice(0, members.indexOf(owner) + Number(ifUnset)).some(hasGenre);
    // A duplicate leaves the genre that it was corrected out of, even where its survivor keeps another.
    const moving = this.builtMembers(artist).filter((member) => !givesWay || (member === owner && !ifUnset));
    for (const member of moving) {
      for (const listedIn of groupsInBuild(this, member)) {
        const former = cached(this.overlay.formerMembers, listedIn, () => new Set());
        if (this.survivor(listedIn) === genre) former.delete(member);
        else former.add(member);
      }
    }
    if (givesWay) return;
    if (!ifUnset) this.withOwnGenre.add(owner);
    if (this.overlay.genres.get(artist) === genre) return;
    this.overlay.genres.set(artist, genre);
    this.unlink(artist, ({ origin }) => origin === "genre");
    if (genre !== null) this.link({ parent: genre, child: artist, strength: 1, origin: "genre" });
  }

  link(wanted: Omit<AddedLink, "score">): void {
    const { parent, child, strength, origin } = wanted;
    if (parent === child) return;
    if (origin !== "genre") this.unlink(child, (link) => link.parent === parent && link.origin !== "genre");
    const link = { ...wanted, score: scoreOfStrength(this, parent, this.kind(child), strength) };
    cached(this.overlay.links.children, parent, () => []).push(link);
    cached(this.overlay.links.parents, child, () => []).push(link);
  }

  /** Keeps `entity` out of the lists that `seed` seeds or, with null, out of all. */
  block(entity: number, seed: number | null): void {
    cached(this.overlay.blocks, seed, () => new Set()).add(entity);
  }

  steer(how: "pin" | "promotion", entity: number, seed: number | null, value: number): void {
    const steer = { entity, seed, value, order: this.steerCount++ };
    cached(this.overlay.steers[how].bySeed, seed, () => []).push(steer);
    cached(this.overlay.steers[how].byEntity, entity, () => []).push(steer);
  }

  private unlink(child: number, isReplaced: (link: AddedLink) => boolean): void {
    const { children, parents } = this.overlay.links;
    for (const link of parents.get(child)?.filter(isReplaced) ?? []) {
      for (const list of [parents.get(child)!, children.get(link.parent)!])
        list.splice(list.indexOf(link), 1);
    }
  }

  private regroup(entity: number): void {
    for (const lead of this.artistsOf(entity).slice(0, 1)) this.overlay.regrouped.add(lead);
  }

  private respell(entity: number): void {
    const { respelled } = this.overlay;
    cached(respelled, this.kind(entity), () => ({ pending: new Set<number>(), indexes: [] })).pending.add(
      entity,
    );
  }
}
