import type { ReactNode } from "react";
import { Link } from "react-router";
import { usePages } from "../api/hooks.js";
import { EntityField } from "../entities/entity-fields.js";
import { RulesDocument, type RulesQuery, type RuleStatus } from "../generated/graphql.js";
import { Checkbox } from "../ui/fields.js";
import { moment, words } from "../ui/format.js";
import { Badge } from "../ui/marks.js";
import { PageHead, Section } from "../ui/page.js";
import { paths } from "../ui/paths.js";
import { PagedRows } from "../ui/states.js";
import { useUrlValues } from "../ui/values.js";
import { ACTIONS } from "./actions.js";

type Rule = NonNullable<RulesQuery["rules"]>["edges"][number]["node"];

const STANDING: RuleStatus[] = ["ACTIVE", "SCHEDULED"];
const ENDED: RuleStatus[] = ["EXPIRED", "UNDONE"];

function RuleRow({ rule }: { rule: Rule }): ReactNode {
  const { id, status, summary, author, reason, createdAt, startsAt, expiresAt, entity } = rule;
  const times = [
    moment(createdAt),
    startsAt && `starts ${moment(startsAt)}`,
    expiresAt && `expires ${moment(expiresAt)}`,
  ];
  return (
    <li>
      <div>
        {entity ? (
          <Link className="name" to={paths.entity(entity.id)}>
            {summary}
          </Link>
        ) : (
          summary
        )}{" "}
        {status !== "ACTIVE" && <Badge>{words(status)}</Badge>}
        <p className="reason">{reason}</p>
        <p className="note">{[author, ...times].filter(Boolean).join(" · ")}</p>
      </div>
      {STANDING.includes(status) && (
        <Link className="action" aria-label={`Undo: ${summary}`} to={paths.action("undo", { rule: id })}>
          Undo
        </Link>
      )}
    </li>
  );
}

export function RulesPage(): ReactNode {
  const values = useUrlValues();
  const entity = values.optional("entity");
  const statuses = values.optional("ended") ? [...STANDING, ...ENDED] : STANDING;
  const pages = usePages(RulesDocument, { entity, statuses }, ({ rules }) => rules);
  return (
    <>
      <PageHead title="Editorial rules" />
      <div className="with-aside">
        <Section
          title="In force"
          aside={<Checkbox label="Show ended ones too" {...values.bindCheckbox("ended")} />}
        >
          <EntityField label="About" values={values} name="entity" optional />
          <PagedRows
            pages={pages}
            empty={entity ? "No rule is about this." : "No rule is in force. The data alone decides."}
          >
            {({ node }) => <RuleRow key={node.id} rule={node} />}
          </PagedRows>
        </Section>
        <Section title="Make a rule">
          <ul className="rows">
            {ACTIONS.map(({ name, title, description }) => (
              <li key={name}>
                <div>
                  <Link className="action" to={paths.action(name)}>
                    {title}
                  </Link>
                  <p className="note">{description}</p>
                </div>
              </li>
            ))}
          </ul>
        </Section>
      </div>
    </>
  );
}
