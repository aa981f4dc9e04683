import { z } from "zod";
import { HorotoneError } from "../core/errors.js";
import { KINDS } from "../core/kinds.js";

export const LIMITS = {
  reasonLength: 1000,
  nameLength: 300,
  keyLength: 1000,
  urlLength: 2000,
  artists: 20,
  firstPlays: 200,
  markets: 300,
  position: 100,
  boost: 100,
  importRows: 10_000,
};

export const DEFAULTS = { strength: 0.5, position: 1, boost: 2 };

/** Why a change was refused. The editor can put it right. */
export class Refusal extends HorotoneError {
  constructor(
    readonly problem: "NOT_FOUND" | "INVALID_INPUT" | "CONFLICT",
    /** The path to the part of the request that is at fault. */
    readonly field: readonly string[],
    message: string,
  ) {
    super("BAD_USER_INPUT", message);
  }
}

export const text = (maxLength: number): z.ZodString =>
  z.string().trim().min(1, "must not be empty").max(maxLength);
export const name = text(LIMITS.nameLength);
export const ref = z.object({ kind: z.enum(KINDS), key: z.string() });
export const artists = z.array(ref).max(LIMITS.artists);
