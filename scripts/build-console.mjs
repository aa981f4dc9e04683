// Generates the console's typed operations from schema.graphql, then bundles the console into dist/console.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { codegen } from "@graphql-codegen/core";
import * as typedDocumentNode from "@graphql-codegen/typed-document-node";
import * as typescript from "@graphql-codegen/typescript";
import * as operations from "@graphql-codegen/typescript-operations";
import { buildASTSchema, getNullableType, isRequiredArgument, parse } from "graphql";
import { glob } from "tinyglobby";
import { build } from "vite";

const project = join(import.meta.dirname, "..");
const root = join(project, "src/console");
const filename = join(root, "generated/graphql.ts");

async function readDocument(location) {
  return { location, document: parse(await readFile(location, "utf8")) };
}

/**
 * The operation for a mutation that makes or ends a rule, with a variable for each argument: `entityBlock` becomes
 * `EntityBlockDocument`. An argument that has a default may be left out.
 */
function ruleOperation({ name, args }) {
  const variables = args.map(
    (arg) => `$${arg.name}: ${isRequiredArgument(arg) ? arg.type : getNullableType(arg.type)}`,
  );
  const passed = args.map((arg) => `${arg.name}: $${arg.name}`);
  const text = `mutation ${name[0].toUpperCase()}${name.slice(1)}(${variables.join(", ")}) {
    outcome: ${name}(${passed.join(", ")}) { ...Outcome }
  }`;
  return { location: `Mutation.${name}`, document: parse(text) };
}

const { document: schema } = await readDocument(join(project, "schema.graphql"));
const ruleMutations = Object.values(buildASTSchema(schema).getMutationType().getFields()).filter(
  ({ type }) => getNullableType(type).name === "RulePayload",
);
const paths = await glob("**/*.graphql", { cwd: root, absolute: true });
const generated = await codegen({
  filename,
  schema,
  documents: [...(await Promise.all(paths.sort().map(readDocument))), ...ruleMutations.map(ruleOperation)],
  plugins: [{ typescript: {} }, { operations: {} }, { typedDocumentNode: {} }],
  pluginMap: { typescript, operations, typedDocumentNode },
  config: {
    avoidOptionals: { field: true },
    defaultScalarType: "string",
    documentMode: "string",
    enumsAsTypes: true,
    onlyOperationTypes: true,
    scalars: { JSON: "unknown", JSONObject: "Record<string, unknown>" },
    skipTypename: true,
    useTypeImports: true,
  },
});
await mkdir(join(root, "generated"), { recursive: true });
await writeFile(filename, generated);

await build({
  root,
  configFile: false,
  logLevel: "warn",
  build: {
    outDir: join(project, "dist/console"),
    emptyOutDir: true,
    // The content security policy refuses data: URLs.
    assetsInlineLimit: 0,
    license: { fileName: "licenses.md" },
    // Libraries mark their modules "use client", which means nothing without server rendering.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
