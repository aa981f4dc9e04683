/** Makes the logs for a rebuild, builds them, and records the build in the model's terms. */
import {
  CREDITS,
  FIRST_LOGS,
  GENRES_OF,
  kindOf,
  nameOf,
  OTHER_MOTH,
  type Logs,
  type Thing,
} from "./catalogue.js";
import { headsOfBuild, inForce, type Build, type Rule, type Step } from "./history.js";
import type { Product } from "./product.js";
import { same, sameItems, type SavedId } from "./scene.js";
import { unique } from "./world.js";

export function logsOf({ withAdded, respelled, without }: Step & { type: "rebuild" }, rules: Rule[]): Logs {
  const singles = inForce(rules, "add")
    .filter(
      ({ subject, artists }) =>
        kindOf(subject) === "Track" && [subject, artists[0]!].some((one) => withAdded.includes(one)),
    )
    .map(({ subject, artists }) => [subject, artists] as const);
  const newName = inForce(rules, "rename").findLast(({ subject }) => subject === respelled)?.value;
  return {
    ...FIRST_LOGS,
    credits: new Map([...CREDITS, ...singles].filter(([, artists]) => !artists.includes(without!))),
    genres: new Map([...GENRES_OF].filter(([artist]) => artist !== without)),
    spellings: new Map(respelled && newName ? [[respelled, newName]] : []),
  };
}

/** Adds the ids that the build gives to `saved`. */
export async function rebuild(
  product: Product,
  { step, logs, basedOn }: Pick<Build, "step" | "logs" | "basedOn">,
  rules: Rule[],
  saved: SavedId[],
): Promise<Build> {
  const { id, nodes } = await product.build(logs);
  const heads = headsOfBuild(logs, rules);
  const passedOn = new Map(
    inForce(rules, "genre")
      .filter(({ subject }) => (heads.get(subject) ?? subject) !== subject)
      .map(({ subject, other }) => [subject, other]),
  );
  const build: Build = { step, id, basedOn, logs, heads, passedOn, links: [], names: new Map() };

  const splitOff = nodes.find(({ key }) => /^moth~[0-9a-f]{6}$/.test(key));
  if (splitOff) saved.push({ id: splitOff.id, thing: OTHER_MOTH, from: build });
  const firstIds = saved.filter(({ from }) => !from || from === build);
  const followed = await product.query("query ($ids: [ID!]!) { nodes(ids: $ids) { id } }", {
    ids: firstIds.map((first) => first.id),
  });
  const idNow = (thing: Thing): string | undefined =>
    followed.nodes[firstIds.findIndex((first) => first.thing === thing)]?.id;

  // The docs leave open whether a build takes in an added artist whom only a rule credits.
  const credited = inForce(rules, "performers").flatMap(({ artists }) => artists);
  for (const { subject } of inForce(rules, "add")) {
    const isBuilt = nodes.some((node) =>
      saved.some((first) => first.thing === subject && first.id === node.id),
    );
    if (credited.length > 0 && isBuilt && kindOf(subject) === "Artist" && !heads.has(subject))
      heads.set(subject, subject);
  }

  const entities = unique([...heads.values()]);
  // The id of a duplicate whose survivor is provisional leads away from its node, which is then known by name.
  const isNode = (entity: Thing, nodeId: string): boolean =>
    nodes.some((node) => node.id === nodeId && node.name === nameOf(entity));
  const entityOf = (nodeId: string): Thing =>
    entities.find((entity) => idNow(entity) === nodeId) ??
    entities.find((entity) => isNode(entity, nodeId)) ??
    (Buffer.from(nodeId, "base64url").toString() as Thing);
  const required = entities.filter((entity) => kindOf(entity) !== "Genre");
  sameItems(
    "the build's entities in Cypher",
    step,
    nodes.map((node) => entityOf(node.id)),
    required,
    entities,
  );
  for (const node of nodes) {
    const entity = entityOf(node.id);
    for (const child of node.children) build.links.push([entity, entityOf(child)]);
    if (logs.spellings.has(entity)) build.names.set(entity, node.name);
    if (!firstIds.some((first) => first.id === node.id))
      saved.push({ id: node.id, thing: entity, from: build });
  }
  same("the build has links", step, build.links.length > 0, true);
  return build;
}
