import type { ReactNode } from "react";
import { useApi } from "../api/hooks.js";
import { request } from "../api/request.js";
import { RuleDocument, RuleUndoDocument } from "../generated/graphql.js";
import { Loaded } from "../ui/states.js";
import type { Values } from "../ui/values.js";
import type { Action } from "./action.js";

function RuleToUndo({ values }: { values: Values }): ReactNode {
  return (
    <Loaded query={useApi(RuleDocument, { id: values.text("rule") })}>
      {({ auditTrail }) => (
        <p className="chosen">{auditTrail?.edges[0]?.node.rule.summary ?? "No rule has this id."}</p>
      )}
    </Loaded>
  );
}

export const UNDO: Action = {
  name: "undo",
  title: "Undo",
  description: "End a rule. It stays in the audit trail.",
  Fields: RuleToUndo,
  send: (values, { reason, preview }) =>
    request(RuleUndoDocument, { id: values.text("rule"), reason, preview }),
};
