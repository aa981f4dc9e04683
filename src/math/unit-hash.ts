import { hash } from "node:crypto";

/** A number in [0, 1), uniform over inputs and the same on every machine. */
export function unitHash(...parts: (string | number)[]): number {
  return Number.parseInt(hash("sha256", JSON.stringify(parts)).slice(0, 12), 16) / 2 ** 48;
}
