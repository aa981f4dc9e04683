import { readdirSync } from "node:fs";
import { int } from "neo4j-driver";
import { HorotoneError } from "../../core/errors.js";
import { packagePath } from "../../core/package-path.js";
import { statement, type Parameters } from "../connection/statement.js";

export interface NamedQuery {
  name: string;
  description: string;
  parameters: string[];
}

export interface BoundQuery {
  text: string;
  parameters: Parameters;
}

/** A parameter is a comment that names it, then its default, so the file also runs as it stands in any client. */
const SLOT = /\/\* \$(\w+) \*\/ (null|\d+)/g;

export function namedQueries(): NamedQuery[] {
  return readdirSync(packagePath("cypher/analyst")).map((file) => {
    const name = file.replace(/\.cypher$/, "");
    const text = statement(`analyst/${name}`);
    const parameters = Array.from(text.matchAll(SLOT), ([, parameter]) => parameter);
    return { name, description: text.slice("// ".length, text.indexOf("\n")), parameters };
  });
}

function refuse(message: string): never {
  throw new HorotoneError("BAD_USER_INPUT", message);
}

/** A value takes the type of its default, so `311` can name an artist. It is never spliced into the text. */
function bindNamed({ name, parameters: known }: NamedQuery, given: Map<string, string>): BoundQuery {
  const unknown = [...given.keys()].find((key) => !known.includes(key));
  if (unknown !== undefined)
    refuse(`${name} has no parameter "${unknown}". It takes: ${known.join(", ") || "none"}.`);
  const parameters: Parameters = {};
  const text = statement(`analyst/${name}`).replace(SLOT, (slot, key: string, preset: string) => {
    const value = given.get(key);
    if (value === undefined) return slot;
    if (preset !== "null" && !/^\d{1,15}$/.test(value))
      refuse(`${key} is "${value}", but must be a whole number.`);
    parameters[key] = preset === "null" ? value : int(value);
    return `$${key}`;
  });
  return { text, parameters };
}

function jsonOrText(value: string): unknown {
  try {
    return JSON.parse(value, (_, part: unknown) => (Number.isSafeInteger(part) ? int(part as number) : part));
  } catch {
    return value;
  }
}

/** `query` is Cypher or the name of a file in cypher/analyst. Each assignment is `name=value`. */
export function bindQuery(query: string, assignments: readonly string[]): BoundQuery {
  const given = new Map(
    assignments.map((assignment) => {
      const [, key, value] =
        /^(\w+)=(.*)$/s.exec(assignment) ?? refuse(`--param is "${assignment}", but must be name=value.`);
      return [key, value];
    }),
  );
  // No Cypher statement is a single word.
  if (!/^[\w-]*$/.test(query)) {
    return {
      text: query,
      parameters: Object.fromEntries([...given].map(([key, value]) => [key, jsonOrText(value)])),
    };
  }
  const named = namedQueries().find(({ name }) => name === query);
  return bindNamed(
    named ?? refuse(`There is no query named "${query}". \`horotone cypher\` lists them.`),
    given,
  );
}
