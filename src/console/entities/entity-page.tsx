import type { ReactNode } from "react";
import { Link, useParams } from "react-router";
import { useApi, usePages } from "../api/hooks.js";
import { ActionLinks } from "../editorial/action-links.js";
import {
  EntityDocument,
  NearestDocument,
  RecommendedTracksDocument,
  RelatedArtistsDocument,
  type EntityQuery,
} from "../generated/graphql.js";
import { counted, day, decimal, words } from "../ui/format.js";
import { Swatch } from "../ui/marks.js";
import { PageHead, Section } from "../ui/page.js";
import { paths } from "../ui/paths.js";
import { Found, PagedRows } from "../ui/states.js";
import { Facts } from "../ui/tables.js";
import { contextOf, EntityBadges, EntityLink, EntitySummary } from "./entity-name.js";
import { KIND_COLOURS, KIND_NAMES } from "./kinds.js";
import { Links } from "./links.js";
import { Recommended } from "./recommended.js";

type Entity = NonNullable<EntityQuery["entity"]>;

const LISTS = { "Recommended tracks": RecommendedTracksDocument, "Related artists": RelatedArtistsDocument };

function Recommendations({ id, title }: { id: string; title: keyof typeof LISTS }): ReactNode {
  const pages = usePages(
    LISTS[title] as typeof RecommendedTracksDocument,
    { id },
    ({ entity }) => entity?.list,
  );
  return (
    <Section
      title={title}
      aside={
        <Link className="action" to={paths.whyRecommended(id)}>
          Why not…?
        </Link>
      }
    >
      <PagedRows pages={pages} empty="This build has none to recommend from here." ordered>
        {(edge) => (
          <li key={edge.node.id}>
            <Recommended entity={edge.node} item={edge} />
            <Link
              className="action"
              aria-label={`Why recommended: ${edge.node.name}`}
              to={paths.whyRecommended(id, edge.node.id)}
            >
              Why
            </Link>
          </li>
        )}
      </PagedRows>
    </Section>
  );
}

function Nearest({ id }: { id: string }): ReactNode {
  const pages = usePages(NearestDocument, { id }, ({ entity }) => entity?.nearest);
  return (
    <Section title="Nearest" aside={<span className="eyebrow">Distance</span>}>
      <PagedRows pages={pages} empty="Nothing else is in the ball.">
        {({ node, distance }) => (
          <li key={node.id}>
            <EntitySummary entity={node} />
            <span className="note number">{distance.toFixed(2)}</span>
          </li>
        )}
      </PagedRows>
    </Section>
  );
}

function Details({ entity }: { entity: Entity }): ReactNode {
  const track = "album" in entity ? entity : undefined;
  return (
    <Section title="Details">
      <Facts
        of={{
          ...Object.fromEntries(entity.attributes.map(({ name, value }) => [words(name), value])),
          "Also spelled": entity.aliases.join(" · "),
          Genres: "genres" in entity ? entity.genres.join(", ") : null,
          Album: track?.album,
          ISRC: track?.isrc,
          Explicit: track?.explicit ? "Yes" : null,
          Markets: track?.markets?.join(", "),
          "Available from": track?.availableFrom && day(track.availableFrom),
          "Available to": track?.availableTo && day(track.availableTo),
          "Depth in the ball": decimal(entity.depth),
          Key: <code>{entity.key}</code>,
        }}
      />
    </Section>
  );
}

function EntityView({ entity }: { entity: Entity }): ReactNode {
  const { id, kind, name } = entity;
  return (
    <>
      <PageHead
        title={name}
        eyebrow={
          <>
            <span>
              <Swatch colour={KIND_COLOURS[kind]} />
              {KIND_NAMES[kind]}
            </span>
            <EntityBadges entity={entity} />
          </>
        }
      >
        <div className="inline spread">
          <p className="lede">
            {contextOf(entity).map((owner) => (
              <span key={owner.id}>
                <EntityLink entity={owner} />
                {" · "}
              </span>
            ))}
            {counted(entity.plays, "play")}
          </p>
          <div className="inline">
            <Link className="button" to={paths.map(id)}>
              Show on the map
            </Link>
            <Link className="button" to={paths.workbench(id)}>
              Seed a playlist
            </Link>
          </div>
        </div>
        <ActionLinks entity={entity} />
      </PageHead>
      <div className="columns">
        <Links entity={entity} />
        <div className="stack loose">
          <Recommendations id={id} title="Recommended tracks" />
          <Details entity={entity} />
        </div>
        <div className="stack loose">
          <Recommendations id={id} title="Related artists" />
          <Nearest id={id} />
        </div>
      </div>
    </>
  );
}

export function EntityPage(): ReactNode {
  const query = useApi(EntityDocument, { id: useParams().id! });
  return (
    <Found
      query={query}
      subjectOf={({ entity }) => entity}
      missing="The active build has nothing with this id. Try searching for its name."
    >
      {(entity) => <EntityView entity={entity} />}
    </Found>
  );
}
