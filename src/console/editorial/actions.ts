import { CATALOGUE_ACTIONS } from "./catalogue-actions.js";
import { STEERING_ACTIONS } from "./steering-actions.js";

/** The actions that make a rule, by the last part of their address. */
export const ACTIONS = new Map(Object.entries({ ...STEERING_ACTIONS, ...CATALOGUE_ACTIONS }));
