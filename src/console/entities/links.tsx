import type { ReactNode } from "react";
import { Link } from "react-router";
import { usePages } from "../api/hooks.js";
import { ChildrenDocument, ParentsDocument, type EntityKind, type LinkKind } from "../generated/graphql.js";
import { count, decimal } from "../ui/format.js";
import { Strength } from "../ui/marks.js";
import { Section } from "../ui/page.js";
import { paths } from "../ui/paths.js";
import { Paged } from "../ui/states.js";
import { EntityName, type Card } from "./entity-name.js";
import { childKindsOf, KINDS, LINK_KINDS } from "./kinds.js";

type Direction = "parents" | "children";

/** What the other ends of each kind of link are, to the entity on the page. */
const HEADINGS: Record<LinkKind, Record<Direction, string>> = {
  INCLUDES_STATION: { parents: "In the format", children: "Includes the stations" },
  INCLUDES_ARTIST: { parents: "In the genre", children: "Includes the artists" },
  SPINS_TRACK: { parents: "Spun by the stations", children: "Spins the tracks" },
  SPINS_ARTIST: { parents: "Spun by the stations", children: "Spins the artists" },
  FEATURES_TRACK: { parents: "On the artist stations of", children: "Its station features the tracks" },
  FEATURES_ARTIST: { parents: "On the artist stations of", children: "Its station features the artists" },
};

function LinkGroup({
  id,
  direction,
  kind,
}: {
  id: string;
  direction: Direction;
  kind: EntityKind;
}): ReactNode {
  const document = direction === "parents" ? ParentsDocument : ChildrenDocument;
  const pages = usePages(document, { id, kind }, ({ entity }) => {
    const links = entity?.links;
    return links && { ...links, edges: links.edges.map((edge) => ({ ...edge, total: links.totalCount })) };
  });
  if (pages.data?.length === 0) return null;
  return (
    <div className="link-group">
      <Paged pages={pages}>
        {(edges) => (
          <>
            <h3 className="inline spread">
              {HEADINGS[edges[0].kind][direction]} <span>{count(edges[0].total)}</span>
            </h3>
            <ul className="rows">
              {edges.map(({ node, score, kind: linkKind }) => (
                <li key={node.id}>
                  <EntityName entity={node} />
                  {LINK_KINDS[linkKind].counted && (
                    <span className="note number">
                      {decimal(score)} <Strength share={score / edges[0].score} />
                    </span>
                  )}
                  <Link
                    className="action"
                    aria-label={`Why this link: ${node.name}`}
                    to={direction === "parents" ? paths.whyLink(node.id, id) : paths.whyLink(id, node.id)}
                  >
                    Why
                  </Link>
                </li>
              ))}
            </ul>
          </>
        )}
      </Paged>
    </div>
  );
}

/** An entity's parents and children, by kind of link. */
export function Links({ entity: { id, kind } }: { entity: Card }): ReactNode {
  const parentKinds = KINDS.filter((parent) => childKindsOf(parent).includes(kind)).toReversed();
  return (
    <Section
      title="Links"
      aside={
        <Link className="action" to={kind === "TRACK" ? paths.whyLink("", id) : paths.whyLink(id)}>
          Why is one missing?
        </Link>
      }
    >
      <div className="link-groups stack">
        {parentKinds.map((other) => (
          <LinkGroup key={other} id={id} direction="parents" kind={other} />
        ))}
        {childKindsOf(kind).map((other) => (
          <LinkGroup key={other} id={id} direction="children" kind={other} />
        ))}
      </div>
      <p className="empty">Nothing is linked to it. It can still be found and recommended.</p>
    </Section>
  );
}
