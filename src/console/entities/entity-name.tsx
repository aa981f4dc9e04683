import type { ReactNode } from "react";
import { Link } from "react-router";
import type { EntityCardFragment } from "../generated/graphql.js";
import { counted } from "../ui/format.js";
import { Badge, Swatch } from "../ui/marks.js";
import { paths } from "../ui/paths.js";
import { KIND_COLOURS, KIND_NAMES } from "./kinds.js";

export type Card = EntityCardFragment;

/** What places an entity: a track's artists, an artist's genre or a station's format. */
export function contextOf(entity: Card): { id: string; name: string }[] {
  if ("artists" in entity) return entity.artists;
  const owner = "genre" in entity ? entity.genre : "format" in entity ? entity.format : null;
  return owner ? [owner] : [];
}

function contextText(entity: Card): string {
  return contextOf(entity)
    .map(({ name }) => name)
    .join(", ");
}

/** Tells namesakes apart: "Track · Dolly Parton · 412 plays". */
export function describe(entity: Card): string {
  return [KIND_NAMES[entity.kind], contextText(entity), counted(entity.plays, "play")]
    .filter(Boolean)
    .join(" · ");
}

export function EntityBadges({ entity }: { entity: Card }): ReactNode {
  return (
    <>
      {entity.blocked && <Badge tone="bad">Blocked</Badge>}{" "}
      {entity.provisional && <Badge tone="warn">Provisional</Badge>}
    </>
  );
}

export function EntityLink({ entity }: { entity: { id: string; name: string } }): ReactNode {
  return (
    <Link className="name" to={paths.entity(entity.id)}>
      <bdi>{entity.name}</bdi>
    </Link>
  );
}

/** An entity within a list of one kind. A track names its artists. */
export function EntityName({ entity }: { entity: Card }): ReactNode {
  return (
    <span>
      <EntityLink entity={entity} />{" "}
      {entity.kind === "TRACK" && <span className="note credit">{contextText(entity)}</span>}{" "}
      <EntityBadges entity={entity} />
    </span>
  );
}

interface SummaryProps {
  entity: Card;
  /** Shown in place of the link to it. */
  title?: ReactNode;
  detail?: string;
}

/** An entity within a list of mixed kinds. */
export function EntitySummary({ entity, title, detail = describe(entity) }: SummaryProps): ReactNode {
  return (
    <div className="summary">
      <Swatch colour={KIND_COLOURS[entity.kind]} />
      <div>
        {title ?? <EntityLink entity={entity} />} <EntityBadges entity={entity} />
        <div className="note">{detail}</div>
      </div>
    </div>
  );
}
