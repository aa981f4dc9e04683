/** Blocks, pins and promotions in recommendations, playlists and their explanations. */
import type { Json } from "../../support/server.js";
import { kindOf, type Kind, type Thing } from "./catalogue.js";
import { inForce } from "./history.js";
import type { Product } from "./product.js";
import { same, sameItems, sample, type Scene } from "./scene.js";
import type { Random } from "./steps.js";
import { unique } from "./world.js";

const FLAGS = "pinned promoted fallback";

/** Checks a list that has no business rules, and so holds every item that editors let through. */
function checkList(scene: Scene, path: string, seed: Thing, kind: Kind, edges: Json[]): void {
  const { world } = scene;
  const items = scene.itemsOf({ edges });
  sameItems(`${path} holds all that is not blocked`, seed, items, world.listed(seed, kind));

  const places = [...world.places(seed, kind)].sort(([, one], [, other]) => one - other);
  const pinned = items.flatMap((item, at) => (edges[at].pinned ? [[item, at + 1]] : []));
  // A list that ends before a pin's place closes up, and keeps its pins in order.
  const expected = places.map(([item, place], at) => [
    item,
    Math.min(place, items.length - places.length + at + 1),
  ]);
  same(`${path} has pins in their places`, seed, pinned, expected);

  const boosts = world.winners("promote", seed, kind);
  const promoted = items.filter((item, at) => boosts.has(item) && !edges[at].pinned && !edges[at].fallback);
  same(
    `${path} labels promotions`,
    seed,
    items.filter((_, at) => edges[at].promoted),
    promoted,
  );
}

function checkOneVersion(scene: Scene, seed: Thing): void {
  const { world } = scene;
  const card = scene.cards.get(seed);
  const items = scene.itemsOf(card.Track);
  const listed = world.listed(seed, "Track");
  sameItems("recommendedTracks holds nothing blocked", seed, items, [], listed);
  const songs = unique(listed.map((track) => world.song(track)));
  const otherSongs = songs.filter((song) => song !== world.song(seed));
  sameItems(
    "a list has one version of each song",
    seed,
    items.map((track) => world.song(track)),
    otherSongs,
    songs,
  );
  if (items.length === listed.length) checkList(scene, "recommendedTracks", seed, "Track", card.Track.edges);
  if (kindOf(seed) === "Track")
    same("similarTracks is recommendedTracks", seed, card.similarTracks, card.Track);
}

async function checkSeeded(
  product: Product,
  scene: Scene,
  seed: Thing,
  items: Thing[],
  random: Random,
): Promise<void> {
  const { world } = scene;
  const seeds = `seeds: [{ id: "${scene.someIdOf(seed, random)}" }]`;
  const { playlist, tracks, artists } = await product.query(`{
    playlist(input: { ${seeds}, size: 100, maxPerArtist: 100, oneVersionPerSong: false }) { items { ${FLAGS} node: track { id } } }
    tracks: recommendedTracks(${seeds}, first: 100, rules: { oneVersionPerSong: false }) { edges { ${FLAGS} node { id } } }
    artists: relatedArtists(${seeds}, first: 100) { edges { ${FLAGS} node { id } } } }`);
  checkList(scene, "playlist", seed, "Track", playlist.items);
  checkList(scene, "Query.recommendedTracks", seed, "Track", tracks.edges);
  checkList(scene, "Query.relatedArtists", seed, "Artist", artists.edges);

  const explanations = await product.each(
    "explainRecommendation",
    items.map((item) => `item: "${scene.someIdOf(item, random)}", ${seeds}, first: 100`),
    "recommended position outcome rule",
  );
  items.forEach((item, at) => {
    const { recommended, position, outcome, rule } = explanations[at];
    const place = scene.itemsOf(scene.cards.get(seed)[kindOf(item)]).indexOf(item) + 1;
    same(
      "explainRecommendation agrees with the list",
      [seed, item],
      [recommended, position],
      [place > 0, place || null],
    );
    if (item === seed) return;
    const isBlocked = world.blockedFrom(seed, item);
    same(
      "explainRecommendation names a block",
      [seed, item],
      [outcome === "BLOCKED", rule === "BLOCKED"],
      [isBlocked, isBlocked],
    );
  });
}

export async function checkLists(
  product: Product,
  scene: Scene,
  focus: Thing[],
  random: Random,
): Promise<void> {
  const { world } = scene;
  for (const [seed, card] of scene.cards) {
    checkList(scene, "recommendedTracks", seed, "Track", card.allVersions.edges);
    checkList(scene, "relatedArtists", seed, "Artist", card.Artist.edges);
    checkOneVersion(scene, seed);
  }
  const ruled = (["pin", "promote", "block-pair"] as const).flatMap((type) => inForce(world.rules, type));
  const ruledSeeds = unique(ruled.map(({ other }) => world.head(other)));
  const seeds = unique([
    ...focus.slice(0, 2),
    ...sample(random, ruledSeeds, 1),
    ...sample(random, world.entities(), 1),
  ]);
  const items = unique([...focus, ...sample(random, world.entities(), 4)]).filter((item) =>
    ["Artist", "Track"].includes(kindOf(item)),
  );
  for (const seed of seeds) await checkSeeded(product, scene, seed, items, random);
}
