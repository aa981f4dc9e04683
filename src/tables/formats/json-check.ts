import type { TextFile } from "../text-file.js";

/** The largest single JSON value, such as an object that wraps the whole list. */
export const MAX_OBJECT_BYTES = 100_000_000;
const MAX_DEPTH = 64;

const [QUOTE, BACKSLASH, LINE_FEED, OPEN_LIST] = Buffer.from('"\\\n[');
const [OTHER, SPACE, STRING, OPEN, CLOSE, SEPARATOR, WORD] = [0, 1, 2, 3, 4, 5, 6];
/** What each byte is outside a string. A word is a number, `true`, `false`, `null`, `NaN` or `Infinity`. */
const KINDS = new Uint8Array(256);
["", " \t\r\n", '"', "[{", "]}", ",:", "0123456789+-.EtruefalsnNIiy"].forEach((letters, kind) => {
  for (const byte of Buffer.from(letters)) KINDS[byte] = kind;
});

/** DuckDB fails on deep nesting, and names no line for broken JSON, so the limits and the common faults are checked first. */
export async function checkJson(file: TextFile): Promise<void> {
  const state = { depth: 0, inString: false, isEscaped: false, previous: SEPARATOR };
  /** Records are the items of a list at the top, or else the values at the top. */
  let [recordDepth, recordStart] = [-1, 0];

  const scan = (block: Buffer, offset: number): [offset: number, problem: string] | undefined => {
    let { depth, inString, isEscaped, previous } = state;
    for (let at = 0; at < block.length; at++) {
      const byte = block[at];
      if (inString) {
        if (byte === LINE_FEED) return [offset + at, "a quote opens and is not closed on this line."];
        if (isEscaped) isEscaped = false;
        else if (byte === QUOTE) inString = false;
        else isEscaped = byte === BACKSLASH;
        continue;
      }
      const kind = KINDS[byte];
      if (kind === SPACE || (kind === WORD && previous === WORD)) continue;
      const startsValue = kind !== CLOSE && kind !== SEPARATOR;
      if (
        kind === OTHER ||
        (depth === 0 ? !startsValue : startsValue && previous !== OPEN && previous !== SEPARATOR)
      ) {
        const text = /^.*/.exec(block.toString("utf8", at, at + 30))![0];
        return [offset + at, `the JSON is broken at ${text}`];
      }
      previous = kind;
      inString = kind === STRING;
      if (kind === CLOSE) depth--;
      if (kind !== OPEN) continue;
      if (recordDepth < 0) recordDepth = byte === OPEN_LIST ? 1 : 0;
      if (depth <= recordDepth) recordStart = offset + at;
      if (++depth > MAX_DEPTH)
        return [offset + at, `the JSON is nested deeper than the limit of ${MAX_DEPTH} levels.`];
    }
    Object.assign(state, { depth, inString, isEscaped, previous });
    return undefined;
  };

  for await (const { block, offset } of file.blocks()) {
    const problem = scan(block, offset);
    if (problem) throw await file.errorAt(...problem);
    if (state.depth > recordDepth && offset + block.length - recordStart > MAX_OBJECT_BYTES) {
      const limit = `the limit of ${MAX_OBJECT_BYTES / 1e6} MB`;
      throw await file.errorAt(
        recordStart,
        `the value that starts here is larger than ${limit}. Save its records as JSON Lines.`,
      );
    }
  }
  if (state.depth > 0)
    throw await file.errorAt(
      recordStart,
      "the JSON that starts here is never closed. The file may be cut short.",
    );
}
