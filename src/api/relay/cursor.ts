import { z } from "zod";
import { HorotoneError } from "../../core/errors.js";

/** A place in a sorted list: the sort value of an item, and the key that breaks ties. */
export interface Position {
  value: number;
  key: string;
}

const cursorContent = z.tuple([z.string(), z.number(), z.string()]);

/** `scope` is the build that the list comes from, or any fixed word for a list that outlives builds. */
export function encodeCursor(scope: string, { value, key }: Position): string {
  return Buffer.from(JSON.stringify([scope, value, key])).toString("base64url");
}

function parseCursor(cursor: string): z.infer<typeof cursorContent> {
  try {
    return cursorContent.parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
  } catch (cause) {
    throw new HorotoneError("BAD_USER_INPUT", "`after` must be a cursor from an earlier page.", { cause });
  }
}

/** Undefined for the first page. */
export function decodeCursor(scope: string, after: string | null | undefined): Position | undefined {
  if (after == null) return undefined;
  const [madeIn, value, key] = parseCursor(after);
  if (madeIn === scope) return { value, key };
  throw new HorotoneError(
    "STALE_CURSOR",
    "This cursor is from another build. Start again from the first page.",
  );
}
