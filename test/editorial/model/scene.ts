/** The model and the product side by side after one step, with the ids that join them. */
import { isDeepStrictEqual } from "node:util";
import type { Json } from "../../support/server.js";
import { CREDITS, kindOf, OTHER_MOTH, type Thing } from "./catalogue.js";
import { descendsFrom, type Build, type History } from "./history.js";
import type { Product } from "./product.js";
import { pick, type Random } from "./steps.js";
import { unique, World } from "./world.js";

/** An id that a client may have saved. One that a build gave is only promised in that build and those made from it. */
export interface SavedId {
  id: string;
  thing: Thing;
  from?: Build;
}

const LINKS = "totalCount edges { kind score node { id } evidence { score threshold } }";
const LIST = "edges { pinned promoted fallback score node { id } }";
const CARDS = `query ($ids: [ID!]!) { nodes(ids: $ids) { ... on Entity {
  id key name aliases blocked provisional
  ... on Artist { genre { id } genres }
  ... on Track { genre { id } genres artists { id } similarTracks(first: 100) { ${LIST} } }
  children(first: 100) { totalCount edges { node { id } } }
  parents(first: 100) { totalCount edges { node { id } } }
  allChildren: children(first: 100, includeBlocked: true) { ${LINKS} }
  allParents: parents(first: 100, includeBlocked: true) { ${LINKS} }
  nearest(first: 100) { edges { node { id } } }
  Track: recommendedTracks(first: 100) { ${LIST} }
  allVersions: recommendedTracks(first: 100, rules: { oneVersionPerSong: false }) { ${LIST} }
  Artist: relatedArtists(first: 100) { ${LIST} }
} } }`;

const decode = (id: string): string => Buffer.from(id, "base64url").toString();

export class Disagreement extends Error {
  constructor(
    /** The promise that was broken, without the entities that it was broken for. */
    readonly topic: string,
    details: string,
  ) {
    super(`${topic}: ${details}`);
  }
}

export function same(topic: string, about: unknown, got: unknown, expected: unknown): void {
  if (isDeepStrictEqual(got, expected)) return;
  const [aboutText, expectedText, gotText] = [about, expected, got].map((value) => JSON.stringify(value));
  throw new Disagreement(topic, `${aboutText}\n  expected ${expectedText}\n  got      ${gotText}`);
}

/** `got` must have every item of `required`, nothing but those and `allowed`, and no item twice. */
export function sameItems(
  topic: string,
  about: unknown,
  got: string[],
  required: string[],
  allowed: string[] = [],
): void {
  const missing = required.filter((item) => !got.includes(item));
  const extra = got.filter((item, at) => got.indexOf(item) < at || ![...required, ...allowed].includes(item));
  same(topic, about, { missing, extra }, { missing: [], extra: [] });
}

export class Scene {
  private constructor(
    readonly world: World,
    /** The saved ids that must lead somewhere. */
    readonly saved: SavedId[],
    private readonly ids: Map<Thing, string>,
    /** What the product says about each entity. */
    readonly cards: Map<Thing, Json>,
  ) {}

  /** Follows every saved id, checks where it leads, and reads each entity. */
  static async read(product: Product, history: History, everSaved: SavedId[]): Promise<Scene> {
    const promised = everSaved.filter(({ from }) => !from || descendsFrom(history.active, from));
    const { nodes } = await product.query("query ($ids: [ID!]!) { nodes(ids: $ids) { id } }", {
      ids: promised.map(({ id }) => id),
    });
    const followed = promised.map((saved, at) => ({ ...saved, to: nodes[at]?.id as string | undefined }));
    const served = followed.filter(({ id, to }) => id === to).map(({ thing }) => thing);
    const world = new World(history, served);

    const ids = new Map<Thing, string>();
    for (const entity of world.entities()) {
      // A track's key holds its lead artist's, and may change with it. Every other entity keeps its first id.
      const own = followed.findLast(({ thing }) => thing === entity);
      const id = kindOf(entity) === "Track" || entity === OTHER_MOTH ? own?.to : own?.id;
      same("an entity has an id", entity, id !== undefined, true);
      ids.set(entity, id!);
    }
    same("entities have different ids", [...ids], unique([...ids.values()]).length, ids.size);
    const cards = new Map<Thing, Json>();
    const scene = new Scene(
      world,
      followed.filter(({ thing }) => world.head(thing)),
      ids,
      cards,
    );
    for (const { id, thing, to } of followed)
      // The docs do not say where the id of a track leads once the logs have dropped it.
      if (world.head(thing) || !CREDITS.has(thing))
        same("a saved id leads to its entity", [thing, decode(id)], scene.entityOf(to), world.head(thing));

    const answer = await product.query(CARDS, { ids: [...ids.values()] });
    [...ids.keys()].forEach((entity, at) => cards.set(entity, answer.nodes[at]));
    return scene;
  }

  idOf(entity: Thing): string {
    return this.ids.get(entity)!;
  }

  /** Any id that leads to a thing's entity, which may be an old one. */
  someIdOf(thing: Thing, random: Random): string {
    const own = this.saved.filter((saved) => saved.thing === thing);
    return own.length > 0 ? pick(random, own).id : this.idOf(this.world.head(thing)!);
  }

  /** An id that the model does not know comes back decoded, so that a report can show it. */
  entityOf(id: string | undefined): Thing | undefined {
    if (id === undefined) return undefined;
    return [...this.ids].find(([, known]) => known === id)?.[0] ?? (`${decode(id)} (unknown)` as Thing);
  }

  entitiesOf(nodes: Json[]): Thing[] {
    return nodes.map((node) => this.entityOf(node.id)!);
  }

  itemsOf(connection: Json): Thing[] {
    return this.entitiesOf(connection.edges.map(({ node }: Json) => node));
  }
}

export function sample<Item>(random: Random, items: Item[], count: number): Item[] {
  return unique(Array.from({ length: count }, () => pick(random, items)));
}
