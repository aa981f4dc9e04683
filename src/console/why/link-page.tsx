import type { ReactNode } from "react";
import { Link } from "react-router";
import { useApi } from "../api/hooks.js";
import { useToken } from "../api/token.js";
import { EntityField } from "../entities/entity-fields.js";
import { CHILD_KINDS, PARENT_KINDS } from "../entities/kinds.js";
import { ExplainLinkDocument, type ExplainLinkQuery } from "../generated/graphql.js";
import { counted, day } from "../ui/format.js";
import { PageHead, Section } from "../ui/page.js";
import { paths } from "../ui/paths.js";
import { Loaded } from "../ui/states.js";
import { Facts } from "../ui/tables.js";
import { useUrlValues } from "../ui/values.js";
import { Evidence } from "./evidence.js";
import { Answer, Question } from "./question.js";

type Explanation = NonNullable<ExplainLinkQuery["explainLink"]>;

function Remedies({
  explanation: { parent, child, kind, linked, blocked },
}: {
  explanation: Explanation;
}): ReactNode {
  if (!parent || !child || !kind) return null;
  const pair = { parent: parent.id, child: child.id };
  return (
    <div className="actions inline">
      {blocked ? (
        <Link className="action" to={paths.rules(child.id)}>
          See the block
        </Link>
      ) : (
        <>
          <Link className="action" to={paths.action("block", { id: child.id })}>
            Block this {child.kind.toLowerCase()}
          </Link>
          <Link className="action" to={paths.action(linked ? "block-pair" : "link", pair)}>
            {linked ? "Block only this link" : "Add this link"}
          </Link>
        </>
      )}
    </div>
  );
}

function Sources({ explanation: { window, sourceFiles, buildId } }: { explanation: Explanation }): ReactNode {
  return (
    <Section title="Sources">
      <Facts
        of={{
          Window: window && `${day(window.from)} to ${day(window.to)}`,
          Build: <Link to={paths.build(buildId)}>The build that answered</Link>,
          Files: sourceFiles?.length ? (
            <details>
              <summary>{counted(sourceFiles.length, "file")}</summary>
              <ul className="note">
                {sourceFiles.map(({ name, sha256 }) => (
                  <li key={name + sha256} title={`SHA-256 ${sha256}`}>
                    {name}
                  </li>
                ))}
              </ul>
            </details>
          ) : null,
        }}
      />
    </Section>
  );
}

function Explained({ explanation }: { explanation: Explanation }): ReactNode {
  const { parent, child, linked, outcome, summary, evidence } = explanation;
  const sources = <Sources explanation={explanation} />;
  return (
    <>
      <Answer
        title={linked ? "Why this link" : "Why there is no link"}
        from={parent}
        to={child}
        holds={linked}
        outcome={outcome}
        summary={summary}
      >
        <Remedies explanation={explanation} />
      </Answer>
      {evidence && parent && child ? (
        <Evidence evidence={evidence} parentId={parent.id} childId={child.id}>
          {sources}
        </Evidence>
      ) : (
        sources
      )}
    </>
  );
}

export function LinkPage(): ReactNode {
  const values = useUrlValues();
  const pair = { parent: values.text("parent"), child: values.text("child") };
  const enabled = pair.parent !== "" && pair.child !== "";
  const query = useApi(ExplainLinkDocument, { ...pair, isEditor: useToken() !== null }, { enabled });
  return (
    <>
      <Question>
        <EntityField label="From" values={values} name="parent" kinds={PARENT_KINDS} />
        <EntityField label="To" values={values} name="child" kinds={CHILD_KINDS} />
      </Question>
      {enabled ? (
        <Loaded query={query}>
          {({ explainLink }) => explainLink && <Explained explanation={explainLink} />}
        </Loaded>
      ) : (
        <PageHead title="Why, or why not?">
          <p className="lede">
            Choose a station and a track, or any other pair, to see the counts that made their link or the
            stage that dropped it.
          </p>
        </PageHead>
      )}
    </>
  );
}
