import { request } from "../api/request.js";
import { RuleUndoDocument } from "../generated/graphql.js";
import type { Action } from "./action.js";
import { CATALOGUE_ACTIONS } from "./catalogue-actions.js";
import { STEERING_ACTIONS } from "./steering-actions.js";

/** The actions that make a rule, by the last part of their address. */
export const ACTIONS = new Map(Object.entries({ ...STEERING_ACTIONS, ...CATALOGUE_ACTIONS }));

export const UNDO: Action = {
  title: "Undo",
  description: "End a rule. It stays in the audit trail.",
  Fields: () => null,
  send: (values, { reason, preview }) =>
    request(RuleUndoDocument, { id: values.text("rule"), reason, preview }),
};
