import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Card } from "../entities/entity-name.js";
import { paths } from "../ui/paths.js";
import { ACTIONS } from "./actions.js";

/** What an editor can do to one entity. */
export function ActionLinks({ entity: { id, kind } }: { entity: Card }): ReactNode {
  return (
    <nav className="actions inline" aria-label="Editorial actions">
      {ACTIONS.filter(({ offeredOn }) => offeredOn?.includes(kind)).map(({ name, title }) => (
        <Link key={name} className="action" to={paths.action(name, { id })}>
          {title}
        </Link>
      ))}
      {kind === "ARTIST" && (
        <Link className="action" to={paths.action("single", { artists: id })}>
          Add a new single
        </Link>
      )}
      <Link className="action" to={paths.rules(id)}>
        Its rules
      </Link>
    </nav>
  );
}
