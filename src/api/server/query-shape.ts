import { Kind, visit, type ASTNode, type DocumentNode, type SelectionSetNode } from "graphql";
import { cached, textBytes } from "../../core/cached.js";
import { HorotoneError } from "../../core/errors.js";
import type { ServerSettings } from "../../core/settings/server.js";

/** Validation compares the selections of one field pair by pair, so its time grows with the square of this. */
const MAX_REPEATS = 100;
/** Bounds a query whose fragments multiply each other. Each value written among the arguments counts too. */
export const MAX_SELECTIONS = 20_000;
/** An alias is repeated for every item of a list, and in the path of every error below it. */
const MAX_NAME_CHARACTERS = 200;
const MAX_FRAGMENT_DEPTH = 50;
/** The memory of a token with its part of the syntax tree, and of a line in the index that locates errors. */
const BYTES = { token: 400, line: 16 };

/** The memory that a parsed query keeps. It holds its text and every token, comments included. */
export function documentBytes({ loc }: DocumentNode): number {
  let bytes = textBytes(loc!.source.body) * 2 + BYTES.line * loc!.endToken.line;
  for (let token = loc!.startToken.next; token; token = token.next) bytes += BYTES.token;
  return bytes;
}

/** The size of a document with its fragments written out. */
export interface QueryShape {
  selections: number;
  aliases: number;
  /** The sum of the lengths of the fields' paths. Compiled code spells out each path several times. */
  pathCharacters: number;
  /** Whether a field that `@skip` or `@include` may remove is selected again later, which then decides its order. */
  hasMovableField: boolean;
}

type ShapeLimits = Pick<ServerSettings, "maxQueryDepth" | "maxQueryAliases">;

function refuse(problem: string): never {
  throw new HorotoneError("QUERY_TOO_COSTLY", `The query has ${problem}.`);
}

/** Measures a document, and throws at the first limit that it passes. Safe to call before validation. */
export function queryShape(document: DocumentNode, limits: ShapeLimits): QueryShape {
  const shape = { selections: 0, aliases: 0, pathCharacters: 0, hasMovableField: false };
  /** For each selection, how many names and values its arguments and directives hold. */
  const argumentSizes = new Map<ASTNode, number>();
  let owner: ASTNode = document;
  visit(document, {
    enter(node) {
      if (node.kind === Kind.NAME && node.value.length > MAX_NAME_CHARACTERS)
        refuse(`a name of more than ${MAX_NAME_CHARACTERS} characters`);
      if ("directives" in node) owner = node;
      else if (/Value$|^Variable$/.test(node.kind))
        argumentSizes.set(owner, (argumentSizes.get(owner) ?? 0) + 1);
    },
  });

  const executable = document.definitions.filter((definition) => "selectionSet" in definition);
  const fragments = new Map(
    executable.flatMap((node) =>
      node.kind === Kind.FRAGMENT_DEFINITION ? [[node.name.value, node.selectionSet] as const] : [],
    ),
  );
  const open = new Set<SelectionSetNode>();
  /** One place in the answer, with the places inside it. */
  type Place = { repeats: number; isConditional: boolean; pathLength: number; inner: Map<string, Place> };
  const newPlace = (pathLength: number): Place => ({
    repeats: 0,
    isConditional: false,
    pathLength,
    inner: new Map(),
  });
  let aliases = 0;

  function check(set: SelectionSetNode | undefined, place: Place, depth: number, inCondition: boolean): void {
    // Validation reports unknown fragments and cycles.
    if (!set || open.has(set)) return;
    if (open.add(set).size - depth > MAX_FRAGMENT_DEPTH)
      refuse(`fragments nested more than ${MAX_FRAGMENT_DEPTH} deep`);
    for (const selection of set.selections) {
      shape.selections += 1 + (argumentSizes.get(selection) ?? 0);
      if (shape.selections > MAX_SELECTIONS) refuse(`more than ${MAX_SELECTIONS} selections and values`);
      const isConditional = inCondition || Boolean(selection.directives?.length);
      if (selection.kind !== Kind.FIELD) {
        const isSpread = selection.kind === Kind.FRAGMENT_SPREAD;
        check(
          isSpread ? fragments.get(selection.name.value) : selection.selectionSet,
          place,
          depth,
          isConditional,
        );
        continue;
      }
      const { value: name } = selection.alias ?? selection.name;
      const inner = cached(place.inner, name, () => newPlace(place.pathLength + name.length));
      shape.pathCharacters += inner.pathLength;
      if (depth > limits.maxQueryDepth) refuse(`a depth of more than ${limits.maxQueryDepth}`);
      if (selection.alias && ++aliases > limits.maxQueryAliases)
        refuse(`more than ${limits.maxQueryAliases} aliases`);
      if (++inner.repeats > MAX_REPEATS)
        refuse(`the field \`${selection.name.value}\` more than ${MAX_REPEATS} times in one place`);
      shape.hasMovableField ||= inner.isConditional;
      inner.isConditional ||= isConditional;
      check(selection.selectionSet, inner, depth + 1, isConditional && inner.repeats > 1);
    }
    open.delete(set);
  }

  for (const { selectionSet } of executable) {
    aliases = 0;
    check(selectionSet, newPlace(0), 1, false);
    shape.aliases = Math.max(shape.aliases, aliases);
  }
  return shape;
}
