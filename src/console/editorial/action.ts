import type { ReactNode } from "react";
import type { EntityKind, OutcomeFragment, RuleType } from "../generated/graphql.js";
import type { Values } from "../ui/values.js";

/** What every editorial mutation takes. */
export interface Terms {
  reason: string;
  preview: boolean;
  startsAt?: string;
  expiresAt?: string;
}

/** One thing that an editor can do: its form, and the mutation that the form stands for. */
export interface Action {
  /** The last part of its page's address. */
  name: string;
  title: string;
  description: string;
  /** The kinds of entity whose page offers it, with that entity as `id`. */
  offeredOn?: readonly EntityKind[];
  Fields: (props: { values: Values }) => ReactNode;
  send: (values: Values, terms: Terms) => Promise<{ outcome: OutcomeFragment | null }>;
}

/** The action that makes each type of rule, or the several that do. */
export type RuleActions = Record<RuleType, Action | [Action, ...Action[]]>;
