import { ID, InterfaceType } from "type-graphql";
import { HorotoneError } from "../../core/errors.js";
import { Field } from "../decorators.js";

@InterfaceType({ description: "An object that `node(id:)` can fetch again." })
export abstract class Node {
  @Field(ID, "Opaque, unique across types, and stable across builds.")
  readonly id!: string;
}

export function encodeId(type: string, key: string): string {
  return Buffer.from(`${type}:${key}`).toString("base64url");
}

/** Undefined if `id` is not one of ours. */
export function parseId(id: string): { type: string; key: string } | undefined {
  const [, type, key] = /^([A-Z]\w*):(.*)$/s.exec(Buffer.from(id, "base64url").toString()) ?? [];
  return type === undefined ? undefined : { type, key };
}

/** The key in an id that must be of this type. */
export function decodeId(type: string, id: string): string {
  const parsed = parseId(id);
  if (parsed?.type === type) return parsed.key;
  throw new HorotoneError("BAD_USER_INPUT", `Expected the id of a ${type}, got ${JSON.stringify(id)}.`);
}
