// Writes schema.graphql from the decorated classes in src/api.
import { writeFileSync } from "node:fs";
import { register } from "tsx/esm/api";

register();
const { schemaText } = await import("../src/api/schema.ts");
writeFileSync(new URL("../schema.graphql", import.meta.url), schemaText());
