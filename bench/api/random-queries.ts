import {
  getNamedType,
  getNullableType,
  isAbstractType,
  isCompositeType,
  isEnumType,
  isInputObjectType,
  isListType,
  isNonNullType,
  isUnionType,
  SchemaMetaFieldDef,
  type GraphQLArgument,
  type GraphQLCompositeType,
  type GraphQLField,
  type GraphQLInputField,
  type GraphQLInputType,
  type GraphQLSchema,
} from "graphql";
import { seededRandom, type Random } from "../../src/math/random.js";
import type { Catalogue } from "./heavy-queries.js";
import type { GraphQLRequest, Json } from "./server-process.js";

type Field = GraphQLField<unknown, unknown>;

/** Fields that need a token. */
const PRIVATE = ["auditTrail", "buildDiff", "listenerHistory", "rules", "rulesCsv", "viewer"];
/** Arguments of which a field takes exactly one group. */
const ALTERNATIVES = [
  [["key"], ["name"]],
  [["keys"], ["names"]],
  [["id"], ["kind", "key"]],
  [["history"], ["historyTrackKeys"], ["seeds"]],
];
/** Arguments that nearly always end in an error. */
const RARE = ["after", "build", "isrc", "allowExplicit", "market"];
/** Names that mean something to JavaScript, or to generated code. */
const AWKWARD_NAMES = ["__proto__", "constructor", "toString", "then", "index", "length", "default", "idx0"];
const MOST_ALIASES = 400;
const LARGEST: Record<string, number> = {
  first: 100,
  size: 200,
  maxHops: 6,
  artistSpacing: 20,
  maxPerArtist: 3,
  plays: 100,
  keys: 1000,
  names: 1000,
  ids: 1000,
  representations: 1000,
  seeds: 2000,
  kinds: 5,
};

class QueryWriter {
  private readonly random: Random;
  private readonly definitions: string[] = [];
  private readonly fragments: string[] = [];
  private readonly variables: [string, unknown][] = [];
  private readonly names = new Set<string>();
  /** How often it writes something that is valid but unusual, or that a field refuses. */
  private readonly oddity: number;

  constructor(
    private readonly schema: GraphQLSchema,
    private readonly catalogue: Catalogue,
    private readonly seed: number,
    private readonly scale: number,
  ) {
    this.random = seededRandom(seed);
    this.oddity = this.pick([0, 0.02, 0.15]);
  }

  write(): GraphQLRequest {
    const body = this.selection(this.schema.getQueryType()!, this.pick([3, 5, 8]));
    const head = this.definitions.length > 0 ? `(${this.definitions.join(" ")})` : "";
    const query = `query Q${this.seed}${head} ${body}\n${this.fragments.join("\n")}`;
    return { query, variables: Object.fromEntries(this.variables) };
  }

  private chance(share: number, random = this.random): boolean {
    return random() < share;
  }

  private pick<Item>(items: readonly Item[], random = this.random): Item {
    return items[Math.floor(random() * items.length)];
  }

  /** From 1 to `largest`, which only a scale of 1 reaches. */
  private size(largest: number, random = this.random): number {
    return Math.round(largest ** (this.scale * this.pick([0, 0.5, 1, 1], random)));
  }

  private newAlias(): string {
    const awkward = this.chance(this.oddity) && this.pick(AWKWARD_NAMES);
    const name = awkward && !this.names.has(awkward) ? awkward : `a${this.names.size}`;
    this.names.add(name);
    return name;
  }

  private selection(type: GraphQLCompositeType, depth: number): string {
    const fields = isUnionType(type) ? [] : Object.values(type.getFields());
    const isRoot = type === this.schema.getQueryType();
    const usable = [...fields, ...(isRoot ? [SchemaMetaFieldDef] : [])].filter(
      ({ name }) => !PRIVATE.includes(name),
    );
    const inner = usable.filter((field) => isCompositeType(getNamedType(field.type)));
    const leaves = usable.filter((field) => !inner.includes(field));
    const parts = [];
    for (
      let count = isRoot ? this.pick([0, 0, 0, 1]) : this.pick([0, 1, 3]);
      count > 0 && leaves.length > 0;
      count--
    )
      parts.push(this.field(this.pick(leaves), 0));
    for (let count = this.pick([1, 1, 2]); count > 0 && inner.length > 0 && depth > 0; count--)
      parts.push(this.field(this.pick(inner), depth - 1));
    if (isAbstractType(type) && (isUnionType(type) || this.chance(0.4))) {
      const narrowed = this.pick(this.schema.getPossibleTypes(type));
      parts.push(`... on ${narrowed.name} ${this.directive()} ${this.selection(narrowed, depth)}`);
    }
    if (parts.length === 0 || this.chance(0.1)) parts.push(`__typename ${this.directive()}`);
    if (!this.chance(0.2)) return `{ ${parts.join(" ")} }`;
    const name = `F${this.fragments.length}`;
    this.fragments.push(`fragment ${name} on ${type.name} { ${parts.join(" ")} }`);
    return `{ ...${name} ${this.directive()} ${this.chance(0.3) ? `...${name} ${this.directive()}` : ""} }`;
  }

  private field(field: Field, depth: number): string {
    const type = getNamedType(field.type);
    const given = this.chosen(field.args).map(
      (arg) =>
        `${arg.name}: ${this.written(arg.type, this.value(arg.name, arg.type, field.name, this.random))}`,
    );
    const call = `${field.name}${given.length > 0 ? `(${given.join(" ")})` : ""}`;
    // graphql-js refuses introspection whose lists nest three deep.
    const levels = field === SchemaMetaFieldDef ? Math.min(depth, 3) : depth;
    const body = (): string =>
      `${this.directive()} ${isCompositeType(type) ? this.selection(type, levels) : ""}`;
    const alias = this.newAlias();
    const first = `${call} ${body()}`;
    // A second selection under the same name is merged with the first.
    if (this.chance(this.oddity)) return `${alias}: ${first} ${alias}: ${call} ${body()}`;
    const aliasesWithin = first.match(/\ba\d[\d_]*:/g)?.length ?? 0;
    const copies = this.chance(0.25) ? this.size(Math.max(1, MOST_ALIASES / (1 + aliasesWithin))) : 1;
    const isPlain = this.chance(0.8) && field.args.length === 0 && copies === 1;
    if (isPlain) return first;
    return Array.from({ length: copies }, (_, at) => `${at ? `${alias}_${at}` : alias}: ${first}`).join(" ");
  }

  private directive(): string {
    if (!this.chance(this.oddity)) return "";
    const condition = this.written(this.schema.getDirective("skip")!.args[0].type, this.chance(0.5));
    return `@${this.pick(["skip", "include"])}(if: ${condition})`;
  }

  /** Which of a field's arguments, or of an input's fields, to give. */
  private chosen<Input extends GraphQLArgument | GraphQLInputField>(
    inputs: readonly Input[],
    random = this.random,
  ): Input[] {
    const names = inputs.map(({ name }) => name);
    const groups = ALTERNATIVES.findLast((each) => each.flat().every((name) => names.includes(name))) ?? [[]];
    const group = this.pick(groups, random);
    return inputs.filter(({ name, type, defaultValue }) => {
      if (groups.flat().includes(name)) return group.includes(name);
      const share = RARE.includes(name) ? this.oddity / 2 : name in LARGEST ? 0.8 : 0.25;
      return this.chance(share, random) || (isNonNullType(type) && defaultValue === undefined);
    });
  }

  private value(name: string, wrapped: GraphQLInputType, owner: string, random: Random): Json {
    const type = getNullableType(wrapped);
    if (type === wrapped && this.chance(this.oddity / 3, random)) return null;
    if (isListType(type)) {
      // The items draw on a source of their own, so that the scale changes a query's sizes and nothing else.
      const [length, items] = [this.size(LARGEST[name] ?? 10_000, random), seededRandom(random() * 2 ** 32)];
      const list = Array.from({ length }, () => this.value(name, type.ofType, owner, items));
      return this.chance(this.oddity, random) ? list[0] : list;
    }
    if (isEnumType(type)) return this.pick(type.getValues(), random).name;
    const isTrack = /track|played/i.test(name) || /^tracks?$/.test(owner) || name === "item";
    const ownKind = owner.toUpperCase().replace(/S$/, "");
    const anyKind = this.pick(["FORMAT", "STATION", "GENRE", "ARTIST", "ARTIST", "TRACK", "TRACK"], random);
    const kind = (isTrack ? "TRACK" : ownKind in this.catalogue ? ownKind : anyKind) as keyof Catalogue;
    const entities = this.catalogue[kind].length > 0 ? this.catalogue[kind] : this.catalogue.ARTIST;
    const entity = entities[Math.floor(random() ** 3 * entities.length)];
    if (isInputObjectType(type)) {
      const given = this.chosen(Object.values(type.getFields()), random);
      const fields = given.map((field) => [
        field.name,
        field.name === "kind" ? kind : this.value(field.name, field.type, kind, random),
      ]);
      return Object.fromEntries(fields);
    }
    const isOdd = this.chance(this.oddity / (name in LARGEST && type.name === "Int" ? 1 : 20), random);
    switch (type.name) {
      case "_Any":
        return { __typename: kind[0] + kind.slice(1).toLowerCase(), key: entity.key };
      case "Boolean":
        return this.chance(0.5, random);
      case "Int":
        return isOdd ? this.pick([0, -1, 10_000], random) : this.size(LARGEST[name] ?? 10, random);
      case "Float":
        return this.pick(name === "weight" ? [1, 5, 0.5, -1] : [0, 0.3, 1], random);
      case "ID":
        return isOdd ? this.pick(["nothing", 7], random) : entity.id;
    }
    if (isOdd) return this.pick(["", "É'\"\\`${x}\n\u2028"], random).padEnd(this.size(500_000, random), "é ");
    if (/^(playedAt|week|availableOn)$/.test(name)) return `2026-0${this.pick([1, 2, 3], random)}-15`;
    if (name === "market") return "US";
    return /^(name|names|text)$/.test(name) ? entity.name : entity.key;
  }

  /** A value as a literal, as a variable, or as a literal with variables inside it. */
  private written(type: GraphQLInputType, value: Json): string {
    const random = seededRandom(this.random() * 2 ** 32);
    const write = (inner: GraphQLInputType, part: Json, isVariable = this.chance(0.3, random)): string =>
      isVariable ? this.variable(inner, part, random) : literal(inner, part, write);
    return write(type, value, this.chance(0.4, random) || JSON.stringify(value).length > 600);
  }

  private variable(type: GraphQLInputType, value: Json, random: Random): string {
    const name = `v${this.definitions.length}`;
    const isDefault =
      this.chance(this.oddity, random) && value !== null && JSON.stringify(value).length < 600;
    const plain = (inner: GraphQLInputType, part: Json): string => literal(inner, part, plain);
    // A variable with a default may be null even where its argument may not.
    this.definitions.push(
      isDefault
        ? `$${name}: ${getNullableType(type).toString()} = ${plain(type, value)}`
        : `$${name}: ${type.toString()}`,
    );
    const isOptional = isDefault || !isNonNullType(type);
    if (isOptional && this.chance(this.oddity / 3, random)) this.variables.push([name, null]);
    else if (!isOptional || !this.chance(isDefault ? 0.7 : this.oddity, random))
      this.variables.push([name, value]);
    return `$${name}`;
  }
}

function literal(
  wrapped: GraphQLInputType,
  value: Json,
  write: (type: GraphQLInputType, part: Json) => string,
): string {
  const type = getNullableType(wrapped);
  if (value === null) return "null";
  if (isListType(type))
    return Array.isArray(value)
      ? `[${value.map((item) => write(type.ofType, item)).join(" ")}]`
      : literal(type.ofType, value, write);
  if (isEnumType(type)) return value;
  if (typeof value !== "object") return JSON.stringify(value);
  // The parts of an `_Any` are scalars too, so its own type serves for their variables.
  const typeOf = (name: string): GraphQLInputType =>
    isInputObjectType(type) ? type.getFields()[name].type : type;
  return `{ ${Object.entries(value)
    .map(([name, part]) => `${name}: ${write(typeOf(name), part)}`)
    .join(" ")} }`;
}

/**
 * A valid query over any part of the public schema, decided by its seed. `scale`, from 0 to 1, sets how far its pages,
 * lists, texts and aliases go towards their limits.
 */
export function randomQuery(
  schema: GraphQLSchema,
  catalogue: Catalogue,
  seed: number,
  scale: number,
): GraphQLRequest {
  return new QueryWriter(schema, catalogue, seed, scale).write();
}
