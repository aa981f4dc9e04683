import { PlaylistDocument, type PlaylistInput } from "../generated/graphql.js";

function fieldsOf(input: object): string[] {
  return Object.entries(input)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}: ${literal(value)}`);
}

/** GraphQL writes strings, numbers and booleans as JSON does. */
function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  return value instanceof Object ? `{ ${fieldsOf(value).join(", ")} }` : JSON.stringify(value);
}

/** The workbench's own query, with `input` as the variable's default so that it runs as pasted. */
export function queryText({ model, ...input }: PlaylistInput): string {
  const fields = [`model: ${model}`, ...fieldsOf(input)].map((field) => `  ${field}\n`).join("");
  return PlaylistDocument.trim().replace("PlaylistInput!", (type) => `${type} = {\n${fields}}`);
}
