import { HorotoneError } from "../core/errors.js";
import { fileError } from "../tables/file-errors.js";
import { eachTableRow } from "../tables/read-table.js";
import { counted } from "../text/numbers.js";
import { readDecimal } from "../text/values.js";
import type { LinkGroup } from "./trainer-options.js";

/** Distinct links, each anchored at its child. Points are numbered by their place in `names`. */
export interface Pairs extends LinkGroup {
  /** As word2vec text needs them, with `_` for each space. */
  names: string[];
}

const COLUMNS = {
  child: { aliases: ["child_name", "child_id", "hyponym", "descendant", "id1"], position: 0 },
  parent: { aliases: ["parent_name", "parent_id", "hypernym", "ancestor", "id2"], position: 1 },
  weight: { optional: true, position: 2 },
};
/** In a first line that does not name both columns, these leave it open whether it is a header. */
const HEADER_WORD = /^(?:child|parent|source|target)(?:[_ ]?(?:id|name))?$/i;
/** A `Map` holds about 16.7 million entries. */
const MAX_PAIRS = 8_000_000;

/** Reads a column of numbers in turn. It gives NaN for `1,200`, and where the column mixes decimal points and commas. */
function weightReader(): (text: string) => number {
  let mark: string | undefined;
  return (text) => {
    const own = /[.,]/.exec(text)?.[0];
    mark ??= own;
    return (own && own !== mark) || /^[1-9]\d{0,2},\d{3}$/.test(text) ? NaN : readDecimal(text);
  };
}

/**
 * Reads a table of child, parent and an optional weight, in that order unless a header says otherwise. A repeated pair
 * counts once, and a name paired with itself gets a point but no link. Given `knownNames`, it numbers points by them
 * and takes no other.
 */
export async function readPairs(path: string, knownNames?: readonly string[]): Promise<Pairs> {
  const names = [...(knownNames ?? [])];
  const known = new Map(names.map((name, point) => [name, point]));
  const points = new Map<string, number>();
  const pointOf = (text: string, line: number): number => {
    const seen = points.get(text);
    if (seen !== undefined) return seen;
    if (text !== text.normalize()) return pointOf(text.normalize(), line);
    const name = text.replace(/\s/g, "_");
    if (knownNames && !known.has(name)) throw fileError(path, line, `"${text}" has no vector.`);
    if (!knownNames && known.has(name))
      throw fileError(path, line, `two spellings would both be written as "${name}"; use one.`);
    if (!knownNames) known.set(name, names.push(name) - 1);
    points.set(text, known.get(name)!);
    return known.get(name)!;
  };

  const [anchors, targets, weights]: number[][] = [[], [], []];
  const weightOf = new Map<number, number>();
  const readWeight = weightReader();
  let rows = 0;
  await eachTableRow(path, COLUMNS, ({ line, values }) => {
    if (++rows > MAX_PAIRS)
      throw fileError(path, line, `more than the limit of ${counted(MAX_PAIRS, "pair")}.`);
    if (!values.child || !values.parent) throw fileError(path, line, "expected a child and a parent.");
    if (line === 1 && (HEADER_WORD.test(values.child) || HEADER_WORD.test(values.parent)))
      throw fileError(
        path,
        line,
        "this may be a header. Start the file with one that names the columns child and parent.",
      );
    const weight = values.weight ? Math.fround(readWeight(values.weight)) : 1;
    if (!(weight > 0 && weight < Infinity)) {
      const written = JSON.stringify(values.weight.slice(0, 60));
      throw fileError(path, line, `the weight is ${written}; expected a plain number above 0, such as 2.5.`);
    }
    const [child, parent] = [pointOf(values.child, line), pointOf(values.parent, line)];
    const pair = child * 2 * MAX_PAIRS + parent;
    const earlier = weightOf.get(pair);
    if (earlier !== undefined && earlier !== weight)
      throw fileError(path, line, `this pair already has the weight ${earlier}.`);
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
