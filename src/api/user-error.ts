import { Field, ObjectType, registerEnumType } from "type-graphql";

const USER_ERROR_CODES = {
  NOT_FOUND: { description: "An id or key names nothing." },
  INVALID_INPUT: { description: "A value is not acceptable. The message says what is expected." },
  CONFLICT: { description: "The change contradicts, or repeats, what is already there." },
  BUILD_IN_PROGRESS: { description: "A build is running. Try again when it ends." },
};
export type UserErrorCode = keyof typeof USER_ERROR_CODES;

const codes = Object.fromEntries(Object.keys(USER_ERROR_CODES).map((code) => [code, code]));
registerEnumType(codes, {
  name: "UserErrorCode",
  description: "Why a mutation changed nothing.",
  valuesConfig: USER_ERROR_CODES,
});

@ObjectType({ description: "A problem with a mutation that its caller can put right." })
export class UserError {
  @Field(() => codes, { description: "The kind of problem." })
  code!: UserErrorCode;

  @Field(() => [String], { nullable: true, description: "The path to the argument at fault, if one is." })
  field?: string[] | null;

  @Field(() => String, { description: "A sentence to show to the user." })
  message!: string;
}
