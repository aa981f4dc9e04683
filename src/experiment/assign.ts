import { HorotoneError } from "../core/errors.js";
import { unitHash } from "../math/unit-hash.js";

export interface Variant {
  name: string;
  /** The shares of an experiment's variants add up to 1. */
  share: number;
}

/** Reads `default=70,cmf=30`. The last variant is the control. */
export function parseVariants(text: string): Variant[] {
  const parts = text.split(",").map((part) => {
    const [name, share, ...rest] = part.split("=").map((field) => field.trim());
    return { name, share: rest.length === 0 ? Number(share) : Number.NaN };
  });
  const total = parts.reduce((sum, { share }) => sum + share, 0);
  const distinct = new Set(parts.map(({ name }) => name)).size === parts.length;
  if (
    parts.length !== 2 ||
    !distinct ||
    !Number.isFinite(total) ||
    parts.some(({ name, share }) => !name || share <= 0)
  ) {
    const message = `The variants are ${JSON.stringify(text)}; expected two names with positive shares, as in default=70,cmf=30.`;
    throw new HorotoneError("BAD_CONFIGURATION", message);
  }
  return parts.map(({ name, share }) => ({ name, share: share / total }));
}

/** The same on every server, with nothing stored. Another experiment's name deals the listeners afresh. */
export function assignVariant(experiment: string, listener: string, variants: readonly Variant[]): Variant {
  let draw = unitHash(experiment, listener);
  return variants.find(({ share }) => (draw -= share) < 0) ?? variants[variants.length - 1];
}
