import { HorotoneError } from "../core/errors.js";
import { lineError, readLines } from "./text-lines.js";
import type { LinkGroup } from "./trainer-options.js";

/** Distinct links, each anchored at its child. Points are numbered by their place in `names`. */
export interface Pairs extends LinkGroup {
  /** As word2vec text needs them, with `_` for each space. */
  names: string[];
}

const HEADER = /^child\tparent(\tweight)?$/i;
/** A `Map` holds about 16.7 million entries. */
const MAX_PAIRS = 8_000_000;

/** Spreadsheets put quotes around a cell, and double those inside it. */
function cellText(cell: string): string {
  const text = cell.trim();
  return text.length > 1 && text.startsWith('"') && text.endsWith('"')
    ? text.slice(1, -1).replaceAll('""', '"').trim()
    : text;
}

/**
 * Reads lines of child TAB parent, with an optional weight after another TAB. A repeated pair counts once, and a
 * name paired with itself gets a point but no link. Given `knownNames`, it numbers points by them and takes no other.
 */
export async function readPairs(path: string, knownNames?: readonly string[]): Promise<Pairs> {
  const lines = await readLines(path);
  if (lines.length > MAX_PAIRS)
    throw new HorotoneError(
      "BAD_INPUT_FILE",
      `${path} has ${lines.length} lines, and the limit is ${MAX_PAIRS}.`,
    );
  const names = [...(knownNames ?? [])];
  const known = new Map(names.map((name, point) => [name, point]));
  const points = new Map<string, number>();
  const pointOf = (text: string, at: number): number => {
    const seen = points.get(text);
    if (seen !== undefined) return seen;
    if (text !== text.normalize()) return pointOf(text.normalize(), at);
    const name = text.replace(/\s/g, "_");
    if (knownNames && !known.has(name)) throw lineError(path, lines, at, `"${text}" has no vector`);
    if (!knownNames && known.has(name))
      throw lineError(path, lines, at, `two spellings would both be written as "${name}"; use one`);
    if (!knownNames) known.set(name, names.push(name) - 1);
    points.set(text, known.get(name)!);
    return known.get(name)!;
  };

  const [anchors, targets, weights]: number[][] = [[], [], []];
  const weightOf = new Map<number, number>();
  lines.forEach((line, at) => {
    const cells = line.split("\t").map(cellText);
    while (cells.at(-1) === "") cells.pop();
    if (cells.length === 0 || (points.size === 0 && HEADER.test(cells.join("\t")))) return;
    if (!cells[0] || !cells[1] || cells.length > 3)
      throw lineError(path, lines, at, "expected a child and a parent with a TAB between them");
    const weight = Math.fround(Number(cells[2] ?? 1));
    if (!(weight > 0 && weight < Infinity))
      throw lineError(path, lines, at, "a third column must be a weight above 0, such as 2.5");
    const [child, parent] = [pointOf(cells[0], at), pointOf(cells[1], at)];
    const pair = child * 2 * MAX_PAIRS + parent;
    const earlier = weightOf.get(pair);
    if (earlier !== undefined && earlier !== weight)
      throw lineError(path, lines, at, `this pair already has the weight ${earlier}`);
    if (child === parent || earlier !== undefined) return;
    weightOf.set(pair, weight);
    anchors.push(child);
    targets.push(parent);
    weights.push(weight);
  });
  if (anchors.length === 0)
    throw new HorotoneError("BAD_INPUT_FILE", `${path} has no line that links two different names.`);
  return {
    names,
    anchors: new Uint32Array(anchors),
    targets: new Uint32Array(targets),
    weights: new Float32Array(weights),
  };
}
