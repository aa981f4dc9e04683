import { useMemo, useState, type ReactNode } from "react";
import { createSearchParams, Link, useNavigate } from "react-router";
import { useApi } from "../api/hooks.js";
import { EntitySummary } from "../entities/entity-name.js";
import { Picker } from "../entities/picker.js";
import { NeighbourhoodDocument, type EntityKind, type NeighbourhoodQuery } from "../generated/graphql.js";
import { Select } from "../ui/fields.js";
import { count } from "../ui/format.js";
import { Legend } from "../ui/marks.js";
import { PageHead } from "../ui/page.js";
import { paths } from "../ui/paths.js";
import { Found } from "../ui/states.js";
import { useUrlValues } from "../ui/values.js";
import { byGenre, byKind, type MapEntity } from "./colouring.js";
import { DiskView } from "./disk-view.js";

const ENTITIES_IN_VIEW = 260;
/** The weight of the most played entity of each kind. The broad kinds are the landmarks. */
const PROMINENCE: Record<EntityKind, number> = {
  FORMAT: 1,
  GENRE: 0.9,
  STATION: 0.8,
  ARTIST: 0.65,
  TRACK: 0.35,
};

function weightOf({ kind, plays }: MapEntity, entities: readonly MapEntity[]): number {
  const most = Math.max(1, ...entities.filter((other) => other.kind === kind).map((other) => other.plays));
  return PROMINENCE[kind] * (0.4 + 0.6 * Math.sqrt(plays / most));
}

interface Props extends NonNullable<NeighbourhoodQuery["neighbourhood"]> {
  /** Absent for the overview. */
  centreId?: string;
}

function MapView({ entities, links, centreId }: Props): ReactNode {
  const values = useUrlValues();
  const navigate = useNavigate();
  const [hoveredId, setHoveredId] = useState<string | null>(null);
  const colour = values.optional("colour") ?? "kind";
  const centre = entities.find(({ id }) => id === centreId);
  const hovered = entities.find(({ id }) => id === hoveredId);
  const { legend, neighbourhood } = useMemo(() => {
    const colouring = (colour === "genre" ? byGenre : byKind)(entities);
    const dots = entities.map((entity) => ({
      id: entity.id,
      label: entity.name,
      embedding: entity.embedding,
      colour: colouring.colourOf(entity),
      weight: entity === centre ? 1 : weightOf(entity, entities),
    }));
    const ends = links.map(({ parent, child }) => ({ parent: parent.id, child: child.id }));
    return { legend: colouring.legend, neighbourhood: { centreId: centre?.id ?? null, dots, links: ends } };
  }, [entities, links, centre, colour]);

  function centreOn(around: string): void {
    void navigate({ search: createSearchParams({ around, colour }).toString() });
  }

  return (
    <div className="with-aside">
      <DiskView neighbourhood={neighbourhood} onCentre={centreOn} onHover={setHoveredId} />
      <div className="stack roomy">
        <PageHead
          title={centre?.name ?? "The whole catalogue"}
          eyebrow={centre ? "The map, around" : "The map"}
        >
          {centre && (
            <div className="inline">
              <Link className="button" to={paths.entity(centre.id)}>
                Open its page
              </Link>
              <Link className="button" to="/map">
                Whole catalogue
              </Link>
            </div>
          )}
        </PageHead>
        <Picker label="Centre on" onPick={({ id }) => centreOn(id)} />
        <Select
          label="Colour by"
          options={{ kind: "Kind", genre: "Genre" }}
          {...values.bind("colour", "kind")}
        />
        <Legend entries={legend} />
        <p className="note">
          This is a projection of rank {entities[0].embedding.length} onto a disk, showing{" "}
          {count(entities.length)}{" "}
          {centre ? "entities from this neighbourhood" : "of the most played entities"}. Closer to the centre
          is truly closer to {centre ? "it" : "the ball’s origin"}; other distances are approximate. Curves
          are links, drawn as geodesics.
        </p>
        <div className="panel" aria-live="polite">
          {hovered ? (
            <EntitySummary entity={hovered} />
          ) : (
            <p className="note">Drag to pan, and click a dot to recentre. Or use the arrow keys and Enter.</p>
          )}
        </div>
      </div>
    </div>
  );
}

export function MapPage(): ReactNode {
  const around = useUrlValues().optional("around");
  const variables = { around, first: ENTITIES_IN_VIEW, id: around ?? "", centred: around !== undefined };
  const query = useApi(NeighbourhoodDocument, variables, { keepPrevious: true });
  return (
    <Found
      query={query}
      subjectOf={({ neighbourhood }) => neighbourhood}
      missing="The active build has nothing with this id to centre the map on."
    >
      {(neighbourhood) => <MapView {...neighbourhood} centreId={query.data?.centre?.id} />}
    </Found>
  );
}
