import { kindOf, type Entities } from "../core/entities.js";
import { HorotoneError } from "../core/errors.js";

/** Neo4j indexes no value above about 8 KB, and a character takes up to three bytes. */
const MAX_CHARACTERS = 2000;
const CHARACTERS_SHOWN = 60;

/** Neo4j would refuse such a build only at its activation, and without naming the entity. */
export function refuseLongNames(entities: Entities): void {
  const { keys, names } = entities;
  const entity = keys.findIndex((key, at) => Math.max(key.length, names[at].length) > MAX_CHARACTERS);
  if (entity < 0) return;
  const start = JSON.stringify(names[entity].slice(0, CHARACTERS_SHOWN));
  throw new HorotoneError(
    "BAD_INPUT_FILE",
    `The ${kindOf(entities, entity).toLowerCase()} whose name begins ${start} has a name or key of more than ` +
      `${MAX_CHARACTERS} characters. Shorten it, or look for a stray quotation mark in its row.`,
  );
}
