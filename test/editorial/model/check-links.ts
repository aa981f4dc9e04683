/** Links, their evidence and their explanations, and neighbours. */
import type { Json } from "../../support/server.js";
import { kindOf, type Thing } from "./catalogue.js";
import type { Product } from "./product.js";
import { same, sameItems, sample, type Scene } from "./scene.js";
import type { Random } from "./steps.js";
import { linkKindOf, unique, type Link, type Origin } from "./world.js";

const OUTCOMES: Record<Origin, string[]> = {
  counts: ["LINKED"],
  // A genre that an editor set, or that came with an added artist, is told as either.
  catalogue: ["CATALOGUE", "ADDED", "PROVISIONAL"],
  editor: ["ADDED"],
  addition: ["PROVISIONAL"],
};

export function edgeOf(scene: Scene, parent: Thing, child: Thing): Json {
  return scene.cards.get(parent)?.allChildren.edges.find(({ node }: Json) => node.id === scene.idOf(child));
}

function checkEnds(scene: Scene, links: Link[], entity: Thing): void {
  const { world } = scene;
  const card = scene.cards.get(entity);
  const children = links.filter(({ parent }) => parent === entity).map(({ child }) => child);
  const parents = links.filter(({ child }) => child === entity).map(({ parent }) => parent);
  const expected = {
    allChildren: children,
    allParents: parents,
    children: children.filter((child) => !world.blocked(child) && !world.pairBlocked(entity, child)),
    parents: parents.filter((parent) => !world.blocked(parent) && !world.pairBlocked(parent, entity)),
  };
  for (const [field, ends] of Object.entries(expected)) {
    sameItems(field, entity, scene.itemsOf(card[field]), ends);
    same("totalCount", [entity, field], card[field].totalCount, ends.length);
  }

  // The docs leave open whether a blocked pair are neighbours.
  const others = world.entities().filter((other) => other !== entity && !world.blocked(other));
  const required = others.filter((other) => !world.pairBlocked(entity, other));
  sameItems("nearest", entity, scene.itemsOf(card.nearest), required, others);
}

function checkEdge(scene: Scene, { parent, child, origins }: Link): void {
  const { node: _child, ...down } = edgeOf(scene, parent, child);
  const { node: _parent, ...up } = scene.cards
    .get(child)
    .allParents.edges.find(({ node }: Json) => node.id === scene.idOf(parent));
  same("a link is the same from both ends", [parent, child], up, down);
  same("link kind", [parent, child], down.kind, linkKindOf(parent, child));
  same(
    "links from counts, and only those, have evidence",
    [parent, child, origins],
    down.evidence !== null,
    origins.includes("counts"),
  );
}

export async function checkLinks(
  product: Product,
  scene: Scene,
  focus: Thing[],
  random: Random,
): Promise<void> {
  const { world } = scene;
  const links = world
    .links()
    .filter(({ parent, child, isOptional }) => !isOptional || edgeOf(scene, parent, child));
  const entities = world.entities();
  for (const entity of entities) checkEnds(scene, links, entity);
  for (const link of links) checkEdge(scene, link);

  const near = links.filter(({ parent, child }) => focus.includes(parent) || focus.includes(child));
  const ends = unique([...focus, ...sample(random, entities, 4)]);
  const pairs = [
    ...[...sample(random, near, 12), ...sample(random, links, 6)].map(
      ({ parent, child }) => [parent, child] as const,
    ),
    ...ends.flatMap((parent) =>
      ends.filter((child) => linkKindOf(parent, child)).map((child) => [parent, child] as const),
    ),
  ];
  const explanations = await product.each(
    "explainLink",
    pairs.map(
      ([parent, child]) =>
        `parent: "${scene.someIdOf(parent, random)}", child: "${scene.someIdOf(child, random)}"`,
    ),
    "linked blocked performs outcome parent { id } child { id } evidence { score threshold }",
  );
  pairs.forEach(([parent, child], at) => {
    const { linked, blocked, performs, outcome, evidence, ...named } = explanations[at];
    const link = links.find((one) => one.parent === parent && one.child === child);
    const isBlocked = world.blocked(child) || world.pairBlocked(parent, child);
    same(
      "explainLink",
      [parent, child, outcome],
      { ends: scene.entitiesOf([named.parent, named.child]), linked, blocked, performs },
      {
        ends: [parent, child],
        linked: link !== undefined && !isBlocked,
        blocked: isBlocked,
        performs: kindOf(child) === "Track" && world.performers(child).includes(parent),
      },
    );
    if (!link) return;
    const outcomes = isBlocked ? ["BLOCKED"] : link.origins.flatMap((origin) => OUTCOMES[origin]);
    sameItems("explainLink's outcome", link, [outcome], [], outcomes);
    if (link.origins.includes("counts"))
      same(
        "explainLink and the edge have the same evidence",
        link,
        evidence,
        edgeOf(scene, parent, child).evidence,
      );
  });
}
