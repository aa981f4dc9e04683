import { readFileSync } from "node:fs";
import { composeServices } from "@apollo/composition";
import { graphql, isEnumType, isInputObjectType, isInterfaceType, isObjectType, parse } from "graphql";
import { describe, expect, it } from "vitest";
import { createSchema, schemaText } from "../../src/api/schema.js";
import { queryShape } from "../../src/api/server/query-shape.js";
import { asSubgraph } from "../../src/api/subgraph.js";
import { packagePath } from "../../src/core/package-path.js";

const schema = createSchema();
const types = Object.values(schema.getTypeMap()).filter(({ name }) => !name.startsWith("__"));

describe("the schema", () => {
  it("is what schema.graphql says (if not, run `npm run schema`)", () => {
    expect(schemaText()).toBe(readFileSync(packagePath("schema.graphql"), "utf8"));
  });

  it("describes every type, field, argument and enum value", () => {
    const parts = types.flatMap((type): [string, { description?: string | null }][] => {
      const members = isEnumType(type)
        ? type.getValues()
        : isObjectType(type) || isInterfaceType(type) || isInputObjectType(type)
          ? Object.values<{ name: string; description?: string | null; args?: readonly { name: string }[] }>(
              type.getFields(),
            )
          : [];
      const root = type.name === "Query" || type.name === "Mutation";
      return [
        ...(root ? [] : [[type.name, type] as [string, object]]),
        ...members.flatMap((member) => [
          [`${type.name}.${member.name}`, member] as [string, object],
          ...("args" in member ? member.args! : []).map(
            (arg) => [`${type.name}.${member.name}(${arg.name})`, arg] as [string, object],
          ),
        ]),
      ];
    });
    expect(parts.length).toBeGreaterThan(300);
    expect(parts.filter(([, { description }]) => !description).map(([name]) => name)).toEqual([]);
  });

  it("has connections as Relay specifies them", () => {
    const connections = types.filter(isObjectType).filter(({ name }) => name.endsWith("Connection"));
    expect(connections.length).toBeGreaterThan(3);
    for (const connection of connections) {
      const { edges, pageInfo } = connection.getFields();
      expect(String(pageInfo.type)).toBe("PageInfo!");
      const edge = types.filter(isObjectType).find(({ name }) => String(edges.type) === `[${name}!]!`)!;
      expect(Object.keys(edge.getFields())).toEqual(expect.arrayContaining(["cursor", "node"]));
    }
  });

  it("composes with another subgraph that extends its entities", async () => {
    const { data } = await graphql({ schema: asSubgraph(schema), source: "{ _service { sdl } }" });
    const lyrics = `
      extend schema @link(url: "https://specs.apollo.dev/federation/v2.3", import: ["@key"])
      type Track @key(fields: "key") { key: String!, lyrics: String }
      type Query { trackOfTheDay: Track }`;
    const { errors, supergraphSdl } = composeServices([
      { name: "horotone", typeDefs: parse((data!._service as { sdl: string }).sdl) },
      { name: "lyrics", typeDefs: parse(lyrics) },
    ]);
    expect(errors).toBeUndefined();
    expect(supergraphSdl).toContain("lyrics: String");
  });
});

describe("the shape of a query", () => {
  const problem = (query: string) => {
    try {
      return void queryShape(parse(query), { maxQueryDepth: 3, maxQueryAliases: 2 });
    } catch (error) {
      return (error as Error).message;
    }
  };

  it("is measured with fragments written out", () => {
    expect(problem("{ a { ...F } } fragment F on T { b { c } }")).toBeUndefined();
    expect(problem("{ a { ...F } } fragment F on T { b { c { d } } }")).toMatch(/depth/);
    expect(problem("{ a { ...F } b { ...F } } fragment F on T { x: c, y: c }")).toMatch(/aliases/);
  });

  it("ends on fragments that form a cycle, or that multiply each other", () => {
    expect(problem("{ ...F } fragment F on T { a ...F }")).toBeUndefined();
    const doubling = Array.from(
      { length: 40 },
      (_, at) => `fragment F${at} on T { ...F${at + 1} ...F${at + 1} }`,
    );
    expect(problem(`{ ...F0 } ${doubling.join(" ")}`)).toMatch(/selections/);
  });
});
