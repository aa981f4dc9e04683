import type { ReactNode } from "react";
import { usePages } from "../api/hooks.js";
import { AuditTrailDocument, type AuditEvent } from "../generated/graphql.js";
import { moment } from "../ui/format.js";
import { Badge } from "../ui/marks.js";
import { PageHead } from "../ui/page.js";
import { PagedRows } from "../ui/states.js";

const EVENTS: Record<AuditEvent, string> = { CREATE: "Made", IMPORT: "Imported", UNDO: "Undone" };

export function AuditPage(): ReactNode {
  const pages = usePages(AuditTrailDocument, {}, ({ auditTrail }) => auditTrail);
  return (
    <>
      <PageHead title="Audit trail" />
      <PagedRows pages={pages} empty="Nobody has changed anything yet." label="Changes, newest first">
        {({ node: { id, at, event, author, reason, rule } }) => (
          <li key={id}>
            <div>
              <span className="name">{rule.summary}</span>
              <p className="reason">{reason}</p>
              <p className="note">
                {author} · {moment(at)}
              </p>
            </div>
            <Badge tone={event === "UNDO" ? "warn" : "good"}>{EVENTS[event]}</Badge>
          </li>
        )}
      </PagedRows>
    </>
  );
}
