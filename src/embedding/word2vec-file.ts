import { vectorOf, type Embedding } from "../core/embedding.js";
import { isInsideBall } from "../math/ball.js";
import { fileError } from "../tables/file-errors.js";
import { readLines } from "../tables/read-table.js";

export interface NamedEmbedding {
  names: string[];
  embedding: Embedding;
}

/** Nine significant digits tell any two single-precision numbers apart. */
const DIGITS = 9;

/** The lines of word2vec text, as gensim's `load_word2vec_format` reads it. Names must hold no white space. */
export function* word2vecLines({ names, embedding }: NamedEmbedding): Generator<string> {
  yield `${names.length} ${embedding.rank}\n`;
  for (const [point, name] of names.entries()) {
    yield `${name} ${Array.from(vectorOf(embedding, point), (value) => value.toPrecision(DIGITS)).join(" ")}\n`;
  }
}

export async function readWord2vec(path: string): Promise<NamedEmbedding> {
  const lines = await readLines(path);
  const refuse = (at: number, problem: string): never => {
    throw fileError(
      path,
      at + 1,
      `${problem}. The line begins ${JSON.stringify((lines[at] ?? "").slice(0, 60))}.`,
    );
  };
  const [first = 0, ...rows] = [...lines.keys()].filter((at) => lines[at].trim() !== "");
  const header =
    /^(\d+)\s+([1-9]\d{0,3})$/.exec(lines[first]?.trim() ?? "") ??
    refuse(first, "word2vec text begins with the number of vectors and their rank");
  const [count, rank] = [Number(header[1]), Number(header[2])];
  if (rows.length !== count) refuse(first, `expected ${count} vectors but found ${rows.length}`);

  const embedding = { rank, vectors: new Float32Array(count * rank) };
  const names = new Set<string>();
  rows.forEach((at, point) => {
    const [name, ...values] = lines[at].trim().split(/\s+/);
    if (values.length !== rank) refuse(at, `expected a name and ${rank} numbers`);
    if (names.add(name.normalize()).size === point) refuse(at, `"${name}" has two vectors`);
    embedding.vectors.set(values.map(Number), point * rank);
    if (!isInsideBall(vectorOf(embedding, point)))
      refuse(at, "expected numbers that give a point inside the unit ball");
  });
  return { names: [...names], embedding };
}
