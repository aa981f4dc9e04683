import { Field, type FieldOptions } from "type-graphql";

type FieldType = Parameters<typeof Field>[0];

/**
 * `@Field` for a getter. Hiding the accessor from type-graphql leaves the field without a resolver, so a compiled
 * query reads it as a plain property, which is several times faster.
 */
export function Getter(type: FieldType, options: FieldOptions): PropertyDecorator {
  return (prototype, name) => Field(type, { ...options, simple: true })(prototype, name);
}
