import { fileError } from "../file-errors.js";
import { MAX_LINE_BYTES, type TextFile } from "../text-file.js";

export interface Row {
  cells: string[];
  /** The position of the line feed that ends it, or the end of the text. */
  end: number;
  /** It has a quote that is never closed, or only by one in a later row. */
  isOpen?: boolean;
}

/** A cell that was put in quotes without those inside it being doubled. `"Heroes" / "Helden"` is not one. */
const WRAPPED = /^ *"(?![^"]*\w"[^"]+"[^"]+" *$)(.*)" *$/s;

const unescaped = (cell: string): string => cell.replace(/["\\]"/g, '"');

/** Cuts delimited text into cells, and keeps a stray quote as a letter of its cell. Lines end in LF. */
export class RowReader {
  private readonly strict: RegExp;
  private readonly oneLine: RegExp;
  private readonly loose: RegExp;
  private readonly tidy: RegExp;

  constructor(readonly delimiter: string) {
    const ends = `${delimiter}\\r\\n`;
    const cell = (inner: string): RegExp => new RegExp(` *"(${inner})" *(?![^${ends}])|[^${ends}]*`, "y");
    const inLine = '[^"\\n]*(?:""[^"\\n]*)*';
    this.strict = cell('[^"]*(?:""[^"]*)*');
    this.oneLine = cell(inLine);
    this.loose = cell("[^\\n]{0,1000}?(?<!\\\\)");
    // Plain text, a quoted cell, or a quote inside an unquoted cell. The bound keeps the matcher's stack small.
    this.tidy = new RegExp(
      `(?:[^"]+|(?<![^${ends}])"${inLine}"(?![^${ends}])|(?<!(?:^|[${ends}]) *)"){0,5000}`,
      "y",
    );
  }

  /** The position of the first quote that DuckDB would misread or that spans lines, or else the end of the text. */
  tidyUntil(text: string, from: number): number {
    for (let at = from; ; at = this.tidy.lastIndex) {
      this.tidy.lastIndex = at;
      this.tidy.test(text);
      if (this.tidy.lastIndex === at) return at;
    }
  }

  /** Reads the row that starts at `at`. Where its quotes allow several readings, the header's `width` decides. */
  read(text: string, at: number, width: number): Row {
    const row = this.split(text, at, this.strict);
    if (this.swallowsRows(row, text.slice(at, row.end), width)) {
      return { ...this.split(text, at, this.oneLine), isOpen: true };
    }
    if (row.cells.length === width) return row;
    const loose = this.split(text, at, this.loose);
    return loose.cells.length === width ? loose : row;
  }

  private split(text: string, start: number, pattern: RegExp): Row {
    const cells: string[] = [];
    let [isOpen, at] = [false, start];
    for (;;) {
      pattern.lastIndex = at;
      const [whole, quoted] = pattern.exec(text)!;
      // A later quote in the line shows that the open one was a stray.
      if (whole.includes('"')) isOpen = quoted === undefined && /^ *"[^"]*$/.test(whole);
      const inner = quoted ?? WRAPPED.exec(whole)?.[1];
      const isStrict = quoted !== undefined && pattern !== this.loose;
      cells.push(inner === undefined ? whole : isStrict ? inner.replaceAll('""', '"') : unescaped(inner));
      at += whole.length;
      if (text[at] !== this.delimiter) return { cells, end: at, isOpen };
      at++;
    }
  }

  /** Whether the lines inside a quoted cell look like rows of the table, and not like a text of several lines. */
  private swallowsRows({ cells }: Row, written: string, width: number): boolean {
    const count = (text: string): number => text.split(this.delimiter).length;
    if (!cells.some((cell) => cell.includes("\n") && count(cell) >= width)) return false;
    const lines = written.split("\n").filter(Boolean);
    return lines.filter((line) => count(line) >= width - 1).length > lines.length / 2;
  }
}

/**
 * The file with regular quotes and line ends, line for line, and with a dash for each line down to the header. Bytes
 * pass through as Latin-1. Tab-separated files are often written with no quoting, so there an open quote is a letter.
 */
export async function* requoted(
  file: TextFile,
  reader: RowReader,
  { headerLine, width }: { headerLine: number; width: number },
): AsyncGenerator<Buffer> {
  let [text, line] = ["", 1];
  /** Takes the rows that start before `limit` off the front of `text`. */
  const take = (limit: number): Buffer => {
    const parts: string[] = [];
    const add = (part: string): void => {
      parts.push(part);
      for (let at = part.indexOf("\n"); at >= 0; at = part.indexOf("\n", at + 1)) line++;
    };
    let at = 0;
    while (at < limit) {
      const quote = line > headerLine ? reader.tidyUntil(text, at) : at;
      const start = quote === text.length ? quote : Math.max(at, text.lastIndexOf("\n", quote) + 1);
      if (line <= headerLine) {
        add("-\n");
        at = text.indexOf("\n", at) + 1 || text.length;
      } else if (start > at) {
        add(text.slice(at, start));
        at = start;
      } else {
        const { cells, end, isOpen } = reader.read(text, at, width);
        if ((isOpen && reader.delimiter !== "\t") || end - at > MAX_LINE_BYTES)
          throw fileError(file.name, line, "a quote opens here and is not closed within its row.");
        add(`${cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(reader.delimiter)}\n`);
        at = end + 1;
      }
    }
    text = text.slice(at);
    return Buffer.from(parts.join(""), "latin1");
  };
  for await (const { block } of file.blocks()) {
    text += block.toString("latin1").replace(/\r\n?/g, "\n");
    // A row is read only once the longest that it could be is at hand.
    if (text.length > 2 * MAX_LINE_BYTES) yield take(text.length - MAX_LINE_BYTES);
  }
  yield take(text.length);
}
