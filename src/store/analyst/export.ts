import { createWriteStream } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { DuckDBAppender } from "@duckdb/node-api";
import type { BuildLinks } from "../../core/build.js";
import { vectorOf, type Embedding } from "../../core/embedding.js";
import { kindOf, type Entities } from "../../core/entities.js";
import type { BuildReader } from "../../core/store.js";
import { word2vecLines } from "../../embedding/word2vec-file.js";
import { cannot } from "../../tables/file-errors.js";
import { sqlText, withWorkspace } from "../../tables/workspace.js";
import { FORMAT_VERSION } from "../format.js";
import { countLinked, LINK_STATEMENTS, linkRows } from "../link-rows.js";
import { replaceFile } from "../replace-file.js";
import { refOf } from "../station-evidence.js";

export interface Exported {
  buildId: string;
  files: { path: string; rows: number }[];
}

const TABLES = `
  CREATE TABLE entities (entity INTEGER, kind TEXT, key TEXT, name TEXT, embedding FLOAT[]);
  CREATE TABLE fits (parent INTEGER, source TEXT, priorFit TEXT, priorAlpha DOUBLE, priorBeta DOUBLE);
  CREATE TABLE links (type TEXT, parent INTEGER, child INTEGER, score DOUBLE, threshold DOUBLE, hits DOUBLE,
                      exposure DOUBLE, posteriorAlpha DOUBLE, posteriorBeta DOUBLE, trackCount DOUBLE)`;

const VECTORS = "SELECT kind, key, name, embedding FROM entities ORDER BY entity";

const LINKS = `
  SELECT type, p.kind AS parentKind, p.key AS parentKey, p.name AS parentName,
         c.kind AS childKind, c.key AS childKey, c.name AS childName, score, threshold, source,
         if(source = 'spins', hits, NULL)::BIGINT AS spins, if(source = 'spins', exposure, NULL) AS days,
         if(source = 'spins', NULL, exposure)::BIGINT AS trials, if(source = 'spins', NULL, hits)::BIGINT AS successes,
         priorFit, priorAlpha, priorBeta, posteriorAlpha, posteriorBeta, trackCount::BIGINT AS trackCount
  FROM links JOIN entities p ON p.entity = parent JOIN entities c ON c.entity = child LEFT JOIN fits USING (parent)
  ORDER BY parent, type, score DESC, child`;

function appendEntities(table: DuckDBAppender, entities: Entities, embedding: Embedding): void {
  entities.keys.forEach((key, entity) => {
    table.appendInteger(entity);
    for (const text of [kindOf(entities, entity), key, entities.names[entity]]) table.appendVarchar(text);
    // DuckDB casts the text to the list. Appending a list makes a native value of every number, which is far slower.
    table.appendVarchar(`[${vectorOf(embedding, entity).join()}]`);
    table.endRow();
  });
}

function appendFits(table: DuckDBAppender, { linkSet }: BuildLinks): void {
  for (const [parent, { source, priorFit, priorAlpha, priorBeta }] of linkSet.fits) {
    table.appendInteger(parent);
    for (const text of [source, priorFit]) table.appendVarchar(text);
    for (const value of [priorAlpha, priorBeta]) table.appendDouble(value);
    table.endRow();
  }
}

function appendLinks(table: DuckDBAppender, evidence: BuildLinks): void {
  for (const statement of LINK_STATEMENTS) {
    for (const row of linkRows(evidence, statement)) {
      row.children.forEach((child, at) => {
        table.appendVarchar(statement.kind);
        table.appendInteger(row.parent);
        table.appendInteger(child);
        const measured = [row.hits, row.exposure, row.alphas, row.betas].map((column) => column?.[at]);
        for (const value of [row.scores?.[at], row.threshold, ...measured, row.trackKeys?.[at].length]) {
          if (value === undefined) table.appendNull();
          else table.appendDouble(value);
        }
        table.endRow();
      });
    }
  }
}

/** word2vec splits on white space, so that is percent-encoded, as in a URL. */
function word2vecNames(entities: Entities): string[] {
  return entities.keys.map((_, entity) => refOf(entities, entity).replace(/[\s%]/g, encodeURIComponent));
}

/** Writes a build's links and vectors into `folder`, as Parquet and as word2vec text. */
export async function exportBuild(
  store: BuildReader,
  buildId: string,
  { folder, threads }: { folder: string; threads: number },
): Promise<Exported> {
  await mkdir(folder, { recursive: true }).catch((cause) => cannot(`write into ${folder}`, cause));
  const { embedding } = await store.readPoints(buildId);
  const evidence = await store.readLinks(buildId);
  const { entities, linkSet } = evidence;
  const links = { path: join(folder, "links.parquet"), rows: countLinked(linkSet) };
  const vectors = { path: join(folder, "vectors.parquet"), rows: entities.keys.length };
  const word2vec = { ...vectors, path: join(folder, "vectors.txt") };

  await withWorkspace(folder, threads, async (workspace) => {
    await workspace.connection.run(TABLES);
    await workspace.fill("entities", (table) => appendEntities(table, entities, embedding));
    await workspace.fill("fits", (table) => appendFits(table, evidence));
    await workspace.fill("links", (table) => appendLinks(table, evidence));
    const options = `FORMAT parquet, KV_METADATA {build: ${sqlText(buildId)}, formatVersion: '${FORMAT_VERSION}'}`;
    const save = (query: string, path: string): Promise<void> =>
      replaceFile(path, async (draft) => {
        await workspace.connection.run(`COPY (${query}) TO ${sqlText(draft)} (${options})`);
      });
    await save(LINKS, links.path);
    await save(VECTORS, vectors.path);
  });
  await replaceFile(word2vec.path, (draft) =>
    pipeline(word2vecLines({ names: word2vecNames(entities), embedding }), createWriteStream(draft)),
  );
  return { buildId, files: [links, vectors, word2vec] };
}
