import "reflect-metadata";
import * as typeGraphql from "type-graphql";

/*
 * type-graphql's decorators, with what every use here has in common. Each takes its description as an argument, since
 * the schema describes everything, and a type as it is, so a type is declared before the fields that have it.
 */

/** A scalar, an enum or a decorated class. In brackets, a list of them. */
type Type = ReturnType<NonNullable<Parameters<typeof typeGraphql.Field>[0]>>;
type Options = typeGraphql.FieldOptions;
type MemberDecorator = (prototype: object, name: string, descriptor?: PropertyDescriptor) => void;
type ArgumentDecorator = (prototype: object, method: string, index: number) => void;

export function ObjectType(description?: string, options?: typeGraphql.ObjectTypeOptions): ClassDecorator {
  return typeGraphql.ObjectType({ description, ...options });
}

/** For a class whose own name differs from its type's. */
export function NamedType(name: string, description: string): ClassDecorator {
  return typeGraphql.ObjectType(name, { description });
}

export function InputType(description?: string): ClassDecorator {
  return typeGraphql.InputType({ description });
}

/**
 * For a property, a getter or a method. Only a method gets a resolver: a compiled query reads the others as plain
 * properties, which is several times faster. That needs a getter's accessor hidden from type-graphql.
 */
export function Field(type: Type, description: string, options?: Options): MemberDecorator {
  const field = typeGraphql.Field(() => type, { description, simple: true, ...options });
  return (prototype, name, descriptor) =>
    descriptor?.value ? field(prototype, name, descriptor) : field(prototype, name);
}

export function NullableField(type: Type, description: string, options?: Options): MemberDecorator {
  return Field(type, description, { nullable: true, ...options });
}

/**
 * For a method that only an editor may call, on an object that anyone may read. It is nullable, so that its refusal
 * leaves the rest. type-graphql checks no role on a simple field.
 */
export function EditorField(type: Type, description: string, options?: Options): MemberDecorator {
  const field = NullableField(type, `${description} Needs the editor role.`, { ...options, simple: false });
  return (prototype, name, descriptor) => {
    typeGraphql.Authorized("editor")(prototype, name, descriptor!);
    field(prototype, name, descriptor);
  };
}

/** For a field that a resolver class adds to a type declared elsewhere. */
export function FieldResolver(type: Type, description: string, options?: Options): MethodDecorator {
  return typeGraphql.FieldResolver(() => type, { description, ...options });
}

/** A root field is nullable, so that its failure leaves the rest of the answer. */
export function Query(type: Type, description: string, options?: Options): MethodDecorator {
  return typeGraphql.Query(() => type, { description, nullable: true, ...options });
}

export function Mutation(type: Type, description: string, options?: Options): MethodDecorator {
  return typeGraphql.Mutation(() => type, { description, nullable: true, ...options });
}

export function Arg(name: string, type: Type, description: string, options?: Options): ArgumentDecorator {
  return typeGraphql.Arg(name, () => type, { description, ...options });
}

export function Args(type: typeGraphql.ClassType): ArgumentDecorator {
  return typeGraphql.Args(() => type);
}
