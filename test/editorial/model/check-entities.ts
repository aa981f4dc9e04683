/** Names, keys, blocks, credits and genres, through cards, lookups and search. */
import { KINDS, kindOf, MOTH, nameOf, OTHER_MOTH, type Thing } from "./catalogue.js";
import type { Product } from "./product.js";
import { same, sameItems, sample, type Scene } from "./scene.js";
import type { Random } from "./steps.js";
import { unique } from "./world.js";

function checkCard(scene: Scene, entity: Thing): void {
  const { world } = scene;
  const card = scene.cards.get(entity);
  const kind = kindOf(entity);
  same("name", entity, card.name, world.name(entity));
  same("blocked", entity, card.blocked, world.blocked(entity));
  const lacking = world.names(entity).filter((name) => name !== card.name && !card.aliases.includes(name));
  same("old names are aliases", [entity, card.aliases], lacking, []);
  if (kind !== "Artist" && kind !== "Track") return;

  same("provisional", entity, card.provisional, world.provisional(entity));
  if (kind === "Track") same("performers", entity, scene.entitiesOf(card.artists), world.performers(entity));
  const genre = world.genre(entity);
  same("genre", entity, scene.entityOf(card.genre?.id), genre);
  if (kind === "Artist")
    same("genres start with the primary", entity, card.genres[0], genre && world.name(genre));
  const formerNames = world.entities("Genre").flatMap((one) => world.names(one).slice(1));
  const current = unique<string>(card.genres).filter((name) => !formerNames.includes(name));
  same("genres has each once, by its present name", entity, card.genres, current);
}

async function checkLookups(product: Product, scene: Scene): Promise<void> {
  const { world } = scene;
  for (const kind of KINDS) {
    const field = kind.toLowerCase();
    const keys = scene.saved
      .filter(({ thing }) => kindOf(thing) === kind)
      .map(({ id, thing }) => ({
        args: `key: "${Buffer.from(id, "base64url")
          .toString()
          .slice(kind.length + 1)}"`,
        owners: [world.head(thing)],
      }));
    // A name matches whatever its accents, and of namesakes the most played wins, which the model cannot tell.
    const plain = (name: string): string => name.replace(nameOf(OTHER_MOTH), nameOf(MOTH));
    const named = world
      .entities(kind)
      .flatMap((entity) => world.names(entity).map((name) => ({ entity, name })));
    const names = named.map(({ name }) => ({
      args: `name: "${name}"`,
      owners: named.filter((one) => plain(one.name) === plain(name)).map(({ entity }) => entity),
    }));
    const asked = [...keys, ...names];
    const found = await product.each(
      field,
      asked.map(({ args }) => args),
      "id",
    );
    asked.forEach(({ args, owners }, at) => {
      const got = scene.entityOf(found[at]?.id);
      if (!owners.includes(got!)) same("lookup", `${field}(${args})`, got, owners[0]);
    });
  }

  const lists = await product.each(
    "entities",
    KINDS.map((kind) => `kind: ${kind.toUpperCase()}, first: 100`),
    "edges { node { id } }",
  );
  const unblocked = world.entities().filter((entity) => !world.blocked(entity));
  sameItems(
    "entities",
    "all kinds",
    lists.flatMap((list) => scene.itemsOf(list)),
    unblocked,
  );
}

async function checkSearch(product: Product, scene: Scene, focus: Thing[], random: Random): Promise<void> {
  const { world } = scene;
  const asked = unique([...focus, ...sample(random, world.entities(), 4)]).flatMap((entity) =>
    world.names(entity).map((name) => ({ entity, name })),
  );
  // Logs that used a name keep it alive after its rule is undone.
  const withdrawn = world.rules
    .flatMap((rule) => (rule.type === "rename" && rule.status !== "ACTIVE" ? rule : []))
    .filter(({ subject, value }) => !world.names(world.head(subject) ?? subject).includes(value))
    .filter(({ value }) => ![...world.build.logs.spellings.values()].includes(value))
    .map(({ value }) => value);
  const texts = [...asked.map(({ name }) => name), ...withdrawn];
  const results = await product.each(
    "search",
    texts.map((text) => `text: "${text}", first: 100`),
    "id name aliases blocked",
  );
  results.forEach((nodes, at) => {
    const found = scene.entitiesOf(nodes);
    const wanted = asked[at] ? [asked[at].entity] : [];
    sameItems("search", texts[at], found, wanted, world.entities());
    found.forEach((entity, place) => {
      const { name, aliases, blocked } = nodes[place];
      same(
        "search shows the present state",
        entity,
        [name, blocked],
        [world.name(entity), world.blocked(entity)],
      );
      if (!asked[at])
        same("a name that is not in force is no alias", entity, aliases.includes(texts[at]), false);
    });
  });
}

export async function checkEntities(
  product: Product,
  scene: Scene,
  focus: Thing[],
  random: Random,
): Promise<void> {
  for (const entity of scene.world.entities()) checkCard(scene, entity);
  await checkLookups(product, scene);
  await checkSearch(product, scene, focus, random);
}
