// Writes generated.ts: a typed document for the query, checked against the schema.
import { readFileSync, writeFileSync } from "node:fs";
import { codegen } from "@graphql-codegen/core";
import * as typedDocumentNode from "@graphql-codegen/typed-document-node";
import * as typescript from "@graphql-codegen/typescript";
import * as operations from "@graphql-codegen/typescript-operations";
import { parse, type DocumentNode } from "graphql";

function read(path: string): DocumentNode {
  return parse(readFileSync(new URL(path, import.meta.url), "utf8"));
}

const generated = await codegen({
  filename: "generated.ts",
  schema: read("../../schema.graphql"),
  documents: [{ document: read("artist-page.graphql") }],
  plugins: [{ typescript: {} }, { operations: {} }, { typedDocumentNode: {} }],
  pluginMap: { typescript, operations, typedDocumentNode },
  config: { enumsAsTypes: true, onlyOperationTypes: true, useTypeImports: true },
});
writeFileSync(new URL("generated.ts", import.meta.url), generated);
