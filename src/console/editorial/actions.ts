import type { Action, RuleActions } from "./action.js";
import { CATALOGUE_ACTIONS } from "./catalogue-actions.js";
import { STEERING_ACTIONS } from "./steering-actions.js";

/** A `RuleType` of the schema that neither file has an action for does not compile here. */
const BY_TYPE: RuleActions = { ...STEERING_ACTIONS, ...CATALOGUE_ACTIONS };

/** The actions that make a rule, in the order in which they are offered. */
export const ACTIONS: Action[] = Object.values(BY_TYPE).flat();
