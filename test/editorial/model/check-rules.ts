/** The list of rules, and their CSV form. */
import { parse } from "csv-parse/sync";
import type { Json } from "../../support/server.js";
import { kindOf, MOTH, OTHER_MOTH, type Thing } from "./catalogue.js";
import { knowsOtherMoth, thingsOf } from "./history.js";
import type { Product } from "./product.js";
import { same, type Scene } from "./scene.js";
import { pick, type Random } from "./steps.js";

const RULES = `{ rulesCsv rules(first: 100, statuses: [ACTIVE, SCHEDULED, EXPIRED, UNDONE]) {
  totalCount edges { node { id type status reason entity { id } } } } }`;
const PAGE = 100;

export async function checkRules(
  product: Product,
  scene: Scene,
  focus: Thing[],
  random: Random,
): Promise<void> {
  const { world } = scene;
  const exists = (thing: Thing): boolean =>
    world.head(thing) !== undefined && (thing !== OTHER_MOTH || knowsOtherMoth(world.build));
  const { rules, rulesCsv } = await product.query(RULES);
  same("the number of rules", "", rules.totalCount, world.rules.length);
  world.rules
    .toReversed()
    .slice(0, PAGE)
    .forEach((rule, at) => {
      const { entity, ...got } = rules.edges[at].node;
      const { id, status, reason } = rule;
      same("rules", rule.step, got, { id, type: rule.type.toUpperCase().replace("-", "_"), status, reason });
      if (status !== "UNDONE" && exists(rule.subject))
        same("a rule's entity", rule.step, scene.entityOf(entity?.id), world.head(rule.subject));
    });

  const live = world.rules.filter(({ status }) => status !== "UNDONE");
  const rows: Json[] = parse(rulesCsv, { columns: true, bom: true });
  same(
    "the export has the live rules, in order",
    "",
    rows.map(({ type, kind, reason, starts_at }) => [type, kind, reason, starts_at !== ""]),
    live.map(({ type, subject, reason, status }) => [type, kindOf(subject), reason, status === "SCHEDULED"]),
  );
  live.forEach((rule, at) => {
    if ("value" in rule) same("an exported value", rule.step, rows[at].value, String(rule.value));
  });
  if (live.length > 0 && live.flatMap(thingsOf).every(exists)) {
    const { ruleCount, userErrors } = await product.previewImport(rulesCsv);
    same(
      "importing the export adds nothing",
      "",
      { ruleCount, userErrors },
      { ruleCount: 0, userErrors: [] },
    );
  }

  const isNamesake = (artist: Thing): boolean => [world.head(MOTH), world.head(OTHER_MOTH)].includes(artist);
  for (const artist of focus.filter((entity) => kindOf(entity) === "Artist" && !isNamesake(entity))) {
    const name = pick(random, world.names(artist));
    const { effect, userErrors } = await product.previewImport(
      `type,kind,name,reason\nblock,Artist,${name},probe`,
    );
    same(
      "an imported name leads to its entity",
      [name, userErrors],
      scene.entityOf(effect?.entities[0]?.id),
      artist,
    );
  }
}
