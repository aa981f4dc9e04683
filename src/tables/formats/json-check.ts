import type { TextFile } from "../text-file.js";

/** The largest record or page. DuckDB takes some 20 times as much memory to parse it. */
export const MAX_OBJECT_BYTES = 20_000_000;
const MAX_DEPTH = 64;

const [QUOTE, BACKSLASH, LINE_FEED, OPEN_LIST, COMMA] = Buffer.from('"\\\n[,');
const [OTHER, SPACE, STRING, OPEN, CLOSE, SEPARATOR, WORD] = [0, 1, 2, 3, 4, 5, 6];
/** What each byte is outside a string. A word is a number, `true`, `false`, `null`, `NaN` or `Infinity`. */
const KINDS = new Uint8Array(256);
["", " \t\r\n", '"', "[{", "]}", ",:", "0123456789+-.EtruefalsnNIiy"].forEach((letters, kind) => {
  for (const byte of Buffer.from(letters)) KINDS[byte] = kind;
});

/** Where a list lies in its file. */
export interface ByteRange {
  start: number;
  end: number;
}

/**
 * DuckDB fails on deep nesting, and names no line for broken JSON, so the limits and the common faults are checked
 * first. If the file is one object, returns the longest list in it.
 */
export async function checkJson(file: TextFile): Promise<ByteRange | undefined> {
  const state = { depth: 0, inString: false, isEscaped: false, isAfterComma: false, previous: SEPARATOR };
  /** Records are the items of a list at the top, or else the values at the top. */
  let [recordDepth, recordStart] = [-1, 0];
  let [records, listDepth, listStart, longest] = [0, -1, 0, { start: 0, end: 0 }];

  const scan = (block: Buffer, offset: number): [offset: number, problem: string] | undefined => {
    let { depth, inString, isEscaped, isAfterComma, previous } = state;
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
        (kind === CLOSE && isAfterComma) ||
        (depth === 0 ? !startsValue : startsValue && previous !== OPEN && previous !== SEPARATOR)
      ) {
        const text = /^.*/.exec(block.toString("utf8", at, at + 30))![0];
        return [offset + at, `the JSON is broken at ${text}`];
      }
      isAfterComma = byte === COMMA;
      previous = kind;
      inString = kind === STRING;
      if (kind === CLOSE && --depth === listDepth) {
        if (offset + at - listStart > longest.end - longest.start)
          longest = { start: listStart, end: offset + at + 1 };
        listDepth = -1;
      }
      if (kind !== OPEN) continue;
      if (recordDepth < 0) recordDepth = byte === OPEN_LIST ? 1 : 0;
      if (depth <= recordDepth) [recordStart, records] = [offset + at, records + 1];
      if (byte === OPEN_LIST && listDepth < 0) [listDepth, listStart] = [depth, offset + at];
      if (++depth > MAX_DEPTH)
        return [offset + at, `the JSON is nested deeper than the limit of ${MAX_DEPTH} levels.`];
    }
    Object.assign(state, { depth, inString, isEscaped, isAfterComma, previous });
    return undefined;
  };

  for await (const { block, offset } of file.blocks()) {
    const problem = scan(block, offset);
    if (problem) throw await file.errorAt(...problem);
    const end = offset + block.length;
    // A wrapper's longest list is read apart from it, and so may be of any size.
    const list = records > 1 ? 0 : Math.max(longest.end - longest.start, listDepth < 0 ? 0 : end - listStart);
    if (state.depth > recordDepth && end - recordStart - list > MAX_OBJECT_BYTES) {
      const limit = `the limit of ${MAX_OBJECT_BYTES / 1e6} MB`;
      throw await file.errorAt(
        recordStart,
        `the record that starts here is larger than ${limit}. Save the file as JSON Lines.`,
      );
    }
  }
  if (state.depth > 0)
    throw await file.errorAt(
      recordStart,
      "the JSON that starts here is never closed. The file may be cut short.",
    );
  return recordDepth === 0 && records === 1 ? longest : undefined;
}
