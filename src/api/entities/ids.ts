import type { View } from "../../app/serving/view.js";
import { HorotoneError } from "../../core/errors.js";
import { parseRef, type EntityRef } from "../../core/kinds.js";
import { parseId } from "../relay/node.js";

/** Undefined if `id` is not the id of an entity. */
export function refOfId(id: string): EntityRef | undefined {
  const parsed = parseId(id);
  return parsed && parseRef(`${parsed.type}:${parsed.key}`);
}

/** The entity that an id names today, through redirects and merges. */
export function findById({ graph }: View, id: string): number | undefined {
  const ref = refOfId(id);
  return ref && graph.find(ref);
}

function notAnId(id: string, argument: string): never {
  throw new HorotoneError(
    "BAD_USER_INPUT",
    `\`${argument}\` is not the id of an entity: ${JSON.stringify(id)}.`,
  );
}

/** Like `refOfId`, but refuses any other text, naming the argument. The entity need not be in the build. */
export function requireRef(id: string, argument: string): EntityRef {
  return refOfId(id) ?? notAnId(id, argument);
}

/** Like `findById`, but refuses an unknown id, naming the argument. */
export function requireById(view: View, id: string, argument: string): number {
  return findById(view, id) ?? notAnId(id, argument);
}
