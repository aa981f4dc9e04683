import { openBytes, type Bytes } from "../files.js";

interface Dialect {
  delimiter: string;
  quoted: boolean;
  /** The line on which the header ends. */
  headerLine: number;
}

const [LINE_FEED, RETURN, QUOTE, SPACE] = Buffer.from('\n\r" ');

/**
 * Maps a record's number, from 1, to its line. DuckDB numbers only records, and the two part company at every
 * empty line and every line break inside quotes.
 */
export async function findRecordLines(
  bytes: Bytes,
  { delimiter, quoted, headerLine }: Dialect,
): Promise<(record: number) => number> {
  const separator = delimiter.charCodeAt(0);
  /** From each of these records on, the line is this far ahead of the record's number. */
  const shifts = [{ record: 0, ahead: headerLine }];
  const state = { line: 1, record: 0, inRecord: false, inQuotes: false, mayQuote: true, previous: 0 };

  const scan = (chunk: Buffer): void => {
    let { line, record, inRecord, inQuotes, mayQuote, previous } = state;
    for (let at = 0; at < chunk.length; previous = chunk[at++]) {
      const byte = chunk[at];
      if (byte === LINE_FEED || byte === RETURN) {
        if (byte === RETURN || previous !== RETURN) line++;
        inRecord = inQuotes;
        mayQuote = true;
      } else if (inQuotes) {
        inQuotes = byte !== QUOTE;
      } else if (line > headerLine) {
        if (!inRecord && line - ++record !== shifts[shifts.length - 1].ahead) {
          shifts.push({ record, ahead: line - record });
        }
        inRecord = true;
        inQuotes = quoted && mayQuote && byte === QUOTE;
        if (!inQuotes && byte !== SPACE) mayQuote = byte === separator;
      }
    }
    Object.assign(state, { line, record, inRecord, inQuotes, mayQuote, previous });
  };
  for await (const chunk of openBytes(bytes)) scan(chunk as Buffer);

  // Records are asked for in ascending order.
  let shift = 0;
  return (record) => {
    while (shift + 1 < shifts.length && shifts[shift + 1].record <= record) shift++;
    return record + shifts[shift].ahead;
  };
}
