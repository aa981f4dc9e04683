import { globSync } from "tinyglobby";
import { describe, expect, it } from "vitest";
import { KINDS, LINK_KIND_NAMES, LINK_KINDS } from "../../src/core/kinds.js";
import { packagePath } from "../../src/core/package-path.js";
import { statement } from "../../src/store/connection/statement.js";
import { LINK_STATEMENTS, RELATIONSHIP_TYPES } from "../../src/store/link-rows.js";

const STATEMENTS = globSync("**/*.cypher", { cwd: packagePath("cypher") }).map((file) =>
  file.replace(/\.cypher$/, ""),
);

/** What follows the colon of a node, a relationship, a SET or a REMOVE. A map's colon has a space after it. */
const LABEL_EXPRESSION = /:[A-Za-z(!][\w:|&(!]*/g;
/** A list of capitalised strings, as is compared with `labels(node)` or `type(link)`. */
const NAME_LIST = /\[\s*'[A-Z]\w*'(?:,\s*'[A-Z]\w*')+\s*\]/g;

/** The labels or types of each place in a statement that names some, less the store's own `Horotone` labels. */
function namedIn(cypher: string): string[][] {
  const code = cypher.replace(/\/\/.*/g, "");
  return [...(code.replace(/'[^']*'/g, "''").match(LABEL_EXPRESSION) ?? []), ...(code.match(NAME_LIST) ?? [])]
    .map((place) => place.match(/\w+/g)!.filter((name) => !name.startsWith("Horotone")))
    .filter((names) => names.length > 0);
}

const union = (names: readonly string[]): string => [...new Set(names)].sort().join("|");
const COUNTED = LINK_KIND_NAMES.filter((name) => LINK_KINDS[name].counted);

/** The sets that a statement may spell out. Each follows the declarations, so a new kind makes old lists fail. */
const WHOLE_SETS = [
  KINDS,
  RELATIONSHIP_TYPES,
  LINK_KIND_NAMES,
  COUNTED,
  COUNTED.map((name) => LINK_KINDS[name].parent),
  ...KINDS.map((kind) => COUNTED.filter((name) => LINK_KINDS[name].child === kind)),
].map(union);

describe("the kinds that Cypher files spell out", () => {
  const places = STATEMENTS.flatMap((file) => namedIn(statement(file)).map((names) => ({ file, names })));

  it("are found in patterns, label expressions, updates and lists, and not in comments or maps", () => {
    const cypher = `// (a:Comment)
      MATCH (a:HorotoneEntity&(A|B) {key: Value, id: 'x:y'})-[:C|D]->(:E) WHERE type(r) IN ['F', 'G'] REMOVE a:H:I`;
    expect(namedIn(cypher).map(union)).toEqual(["A|B", "C|D", "E", "H|I", "F|G"]);
  });

  it("are all declared", () => {
    const declared: string[] = [...KINDS, ...RELATIONSHIP_TYPES];
    expect(places.filter(({ names }) => !names.every((name) => declared.includes(name)))).toEqual([]);
  });

  it("are complete wherever several are listed", () => {
    expect(places.filter(({ names }) => names.length > 1 && !WHOLE_SETS.includes(union(names)))).toEqual([]);
  });

  it("give each kind of entity its own label at activation, and take them all away again", () => {
    const given = statement("write/publish").matchAll(/WHEN '(\w+)' THEN .* SET entity:\1\)/g);
    expect(Array.from(given, ([, kind]) => kind)).toEqual(KINDS);
    expect(namedIn(statement("write/unpublish"))).toEqual([KINDS]);
  });

  it("write each kind of link under its own type", () => {
    const written = STATEMENTS.filter((file) => file.startsWith("write/links/")).map(
      (file) => `${file} ${union(namedIn(statement(file)).flat())}`,
    );
    expect(written.sort()).toEqual(
      LINK_STATEMENTS.map(({ name, kind }) => `write/links/${name} ${kind}`).sort(),
    );
  });
});
