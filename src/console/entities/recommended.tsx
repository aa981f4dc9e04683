import type { ReactNode } from "react";
import { Badge } from "../ui/marks.js";
import { EntityName, type Card } from "./entity-name.js";

interface Props {
  entity: Card;
  item: { reason: string; fallback: boolean; pinned: boolean; promoted: boolean };
  children?: ReactNode;
}

/** One recommendation with its reason, labelled if an editor or a fallback put it there. */
export function Recommended({ entity, item, children }: Props): ReactNode {
  return (
    <div>
      <EntityName entity={entity} /> {item.pinned && <Badge tone="warn">Pinned</Badge>}{" "}
      {item.promoted && <Badge tone="warn">Promoted</Badge>} {item.fallback && <Badge>Fallback</Badge>}{" "}
      {children}
      <p className="reason">{item.reason}</p>
    </div>
  );
}
