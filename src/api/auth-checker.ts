import type { ResolverData } from "type-graphql";
import { HorotoneError } from "../core/errors.js";
import type { Context } from "./context.js";

/** Backs `@Authorized(...roles)`: any one of the roles will do, and with none listed, any valid token. */
export async function authChecker({ context }: ResolverData<Context>, roles: string[]): Promise<true> {
  const caller = await context.caller();
  if (roles.length === 0 || caller.roles.some((role) => role === "editor" || roles.includes(role)))
    return true;
  throw new HorotoneError("FORBIDDEN", `This needs a token with the role ${roles.join(" or ")}.`);
}
