import { Field, NullableField, ObjectType } from "./decorators.js";
import { describedEnum } from "./described-enum.js";

const codes = describedEnum("UserErrorCode", "Why a mutation changed nothing.", {
  NOT_FOUND: "An id or key names nothing.",
  INVALID_INPUT: "A value is not acceptable. The message says what is expected.",
  CONFLICT: "The change contradicts, or repeats, what is already there.",
  BUILD_IN_PROGRESS: "A build is running. Try again when it ends.",
});
export type UserErrorCode = (typeof codes)[string];

@ObjectType("A problem with a mutation that its caller can put right.")
export class UserError {
  @Field(codes, "The kind of problem.")
  code!: UserErrorCode;

  @NullableField([String], "The path to the argument at fault, if one is.")
  field?: string[] | null;

  @Field(String, "A sentence to show to the user.")
  message!: string;
}
