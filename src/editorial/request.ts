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

const text = (maxLength: number): z.ZodString => z.string().trim().min(1, "must not be empty").max(maxLength);
const name = text(LIMITS.nameLength);
const ref = z.object({ kind: z.enum(KINDS), key: z.string() });
const artists = z.array(ref).max(LIMITS.artists);

/** A date, or a time without a zone, is in UTC whatever the machine's zone. */
const instant = z
  .string()
  .trim()
  .transform((value) =>
    value.replace(/[ T](\d\d:\d\d)(:\d\d)?/, (_, minute, second = ":00") => `T${minute}${second}`),
  )
  .pipe(
    z.union([z.iso.date(), z.iso.datetime({ offset: true, local: true })], {
      error: ({ input }) =>
        `${JSON.stringify(input)} is ambiguous or not a date. Write it in ISO 8601, as 2027-03-01 or 2027-03-01T09:00:00Z`,
    }),
  )
  .transform((value) => new Date(/T[\d:.]+$/.test(value) ? `${value}Z` : value).toISOString());

const details = z.object({
  album: name.optional(),
  durationSeconds: z.number().positive().optional(),
  artworkUrl: z
    .url({ protocol: /^https?$/ })
    .max(LIMITS.urlLength)
    .optional(),
  isrc: z
    .string()
    .transform((value) => value.replaceAll("-", "").trim().toUpperCase())
    .pipe(z.string().regex(/^[A-Z0-9]{12}$/, "must be 12 letters and digits"))
    .optional(),
  explicit: z.boolean().optional(),
  markets: z
    .array(
      z
        .string()
        .trim()
        .toUpperCase()
        .regex(/^[A-Z]{2}$/, "must be a two-letter country code"),
    )
    .min(1)
    .max(LIMITS.markets)
    .optional(),
  availableFrom: z.iso.date().optional(),
  availableTo: z.iso.date().optional(),
});

const action = z.discriminatedUnion("type", [
  z.object({ type: z.literal("block"), entity: ref }),
  z.object({ type: z.literal("block-pair"), entity: ref, parent: ref }),
  z.object({
    type: z.literal("link"),
    entity: ref,
    parent: ref,
    strength: z.number().min(0).max(1).default(DEFAULTS.strength),
  }),
  z.object({
    type: z.literal("pin"),
    entity: ref,
    seed: ref.optional(),
    position: z.int().min(1).max(LIMITS.position).default(DEFAULTS.position),
  }),
  z.object({
    type: z.literal("promote"),
    entity: ref,
    seed: ref.optional(),
    boost: z.number().gt(1).max(LIMITS.boost).default(DEFAULTS.boost),
  }),
  z.object({ type: z.literal("merge"), entity: ref, into: ref }),
  z.object({ type: z.literal("split"), entity: ref, alias: name }),
  z.object({ type: z.literal("rename"), entity: ref, name }),
  z.object({ type: z.literal("genre"), entity: ref, genre: name }),
  z.object({ type: z.literal("performers"), entity: ref, artists: artists.min(1) }),
  z.object({
    type: z.literal("add"),
    kind: z.enum(["Artist", "Track"]),
    name,
    key: text(LIMITS.keyLength).optional(),
    artists: artists.default([]),
    genre: name.optional(),
    firstPlays: z
      .array(z.object({ station: ref, plays: z.int().positive() }))
      .max(LIMITS.firstPlays)
      .default([]),
    details: details.prefault({}),
  }),
]);

const reason = text(LIMITS.reasonLength);
const request = z.object({ action, reason, startsAt: instant.optional(), expiresAt: instant.optional() });

/** A rule as an editor asks for it, with its entities not yet looked up. */
export type RuleRequest = z.output<typeof request>;
export type RuleInput = z.input<typeof request>;
export type ActionRequest = RuleRequest["action"];

function parse<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  const field = path.map(String).filter((step) => step !== "action" && step !== "details");
  throw new Refusal("INVALID_INPUT", field, `${field.join(".")}: ${message}.`);
}

export function parseRequest(input: unknown): RuleRequest {
  return parse(request, input);
}

export function parseReason(input: string): string {
  return parse(z.object({ reason }), { reason: input }).reason;
}
