import type { ResolverData } from "type-graphql";
import { requireRole, type Caller } from "../app/serving/access.js";
import type { Context } from "./context.js";

/** Backs `@Authorized(role)`. With no role named, any valid token will do. */
export async function authChecker({ context }: ResolverData<Context>, roles: Caller["roles"]): Promise<true> {
  const caller = await context.caller();
  for (const role of roles) requireRole(caller, role);
  return true;
}
