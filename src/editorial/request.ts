import { z } from "zod";
import { LIMITS, Refusal, text } from "./fields.js";
import { RULE_KINDS } from "./rules/registry.js";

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

const [first, ...rest] = Object.values(RULE_KINDS).map((kind) => kind.request);
const action = z.discriminatedUnion("type", [first, ...rest]);
const reason = text(LIMITS.reasonLength);
const request = z.object({ action, reason, startsAt: instant.optional(), expiresAt: instant.optional() });

/** A rule as an editor asks for it, with its entities not yet looked up. */
export type RuleRequest = z.output<typeof request>;
export type RuleInput = z.input<typeof request>;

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
