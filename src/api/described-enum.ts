import { registerEnumType } from "type-graphql";

/** Registers an enum whose resolvers see the keys of `values`, such as `maxPerArtist` for MAX_PER_ARTIST. */
export function describedEnum<Value extends string>(
  name: string,
  description: string,
  values: Record<Value, string>,
): Record<string, Value> {
  const entries = (Object.keys(values) as Value[]).map(
    (value) => [value.replace(/([a-z])-?([A-Z]|(?<=-)[a-z])/g, "$1_$2").toUpperCase(), value] as const,
  );
  const type = Object.fromEntries(entries);
  const valuesConfig = Object.fromEntries(
    entries.map(([label, value]) => [label, { description: values[value] }]),
  );
  registerEnumType(type, { name, description, valuesConfig });
  return type;
}
