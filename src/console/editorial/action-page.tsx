import { useMutation } from "@tanstack/react-query";
import type { FormEvent, ReactNode } from "react";
import { Link, useLocation, useParams } from "react-router";
import { useChange } from "../api/hooks.js";
import { refusal } from "../api/request.js";
import { EntitySummary } from "../entities/entity-name.js";
import type { OutcomeFragment } from "../generated/graphql.js";
import { Input } from "../ui/fields.js";
import { NotFound, PageHead, Section } from "../ui/page.js";
import { paths } from "../ui/paths.js";
import { Empty, Failure, Loading } from "../ui/states.js";
import { useDraftValues, type Values } from "../ui/values.js";
import type { Action } from "./action.js";
import { ACTIONS } from "./actions.js";
import { UNDO } from "./undo-action.js";

type Effect = NonNullable<OutcomeFragment["effect"]>;

/** Sends the form, and throws what the editor has to put right. */
async function send(
  action: Action,
  values: Values,
  preview: boolean,
): Promise<{ effect: Effect; ruleId?: string }> {
  // The inputs hold the editor's local time.
  const [startsAt, expiresAt] = ["startsAt", "expiresAt"].map(
    (name) => values.optional(name) && new Date(values.text(name)).toISOString(),
  );
  const { outcome } = await action.send(values, {
    reason: values.text("reason"),
    preview,
    startsAt,
    expiresAt,
  });
  if (outcome?.effect) return { effect: outcome.effect, ruleId: outcome.rule?.id };
  throw refusal(outcome?.userErrors);
}

function Consequences({
  effect: { summary, notes, entities },
  children,
}: {
  effect: Effect;
  children: ReactNode;
}): ReactNode {
  return (
    <>
      <div className="stack" role="status">
        <p className="lede">{summary}</p>
        {notes.map((note) => (
          <p key={note}>{note}</p>
        ))}
      </div>
      <div className="inline">{children}</div>
      <ul className="rows">
        {entities.map((entity) => (
          <li key={entity.id}>
            <EntitySummary entity={entity} />
          </li>
        ))}
      </ul>
    </>
  );
}

/** Nothing can be applied but what has just been previewed: any edit takes the preview away. */
function ActionForm({ action }: { action: Action }): ReactNode {
  const values = useDraftValues();
  const preview = useMutation({ mutationFn: (draft: Values) => send(action, draft, true) });
  const apply = useChange(() => send(action, values, false));
  const previewed = preview.variables?.toString() === values.toString();
  const error = apply.error ?? preview.error;

  function submit(event: FormEvent): void {
    event.preventDefault();
    apply.reset();
    preview.mutate(values);
  }

  if (apply.data) {
    const { effect, ruleId } = apply.data;
    return (
      <Section title="Done">
        <Consequences effect={effect}>
          <Link className="button primary" to="/editorial" ref={focus}>
            See all rules
          </Link>
          {action !== UNDO && ruleId && (
            <Link className="button" to={paths.action("undo", { rule: ruleId })}>
              Undo
            </Link>
          )}
        </Consequences>
      </Section>
    );
  }
  return (
    <div className="columns">
      <Section title="The change">
        <form className="stack" onSubmit={submit}>
          <action.Fields values={values} />
          <Input label="Reason" required hint="It goes in the audit trail." {...values.bind("reason")} />
          {action !== UNDO && (
            <div className="fields wide">
              <Input label="Starts (optional)" type="datetime-local" {...values.bind("startsAt")} />
              <Input label="Expires (optional)" type="datetime-local" {...values.bind("expiresAt")} />
            </div>
          )}
          <div>
            <button className={previewed && preview.data ? "button" : "button primary"}>Preview</button>
          </div>
        </form>
      </Section>
      <Section title="What it would do">
        {!previewed ? (
          <Empty>Fill in the form and preview it. Nothing changes until you apply it.</Empty>
        ) : error ? (
          <Failure error={error} />
        ) : preview.data ? (
          <Consequences effect={preview.data.effect}>
            <button
              type="button"
              className="button primary"
              disabled={apply.isPending}
              onClick={() => apply.mutate()}
            >
              Apply
            </button>
          </Consequences>
        ) : (
          <Loading />
        )}
      </Section>
    </div>
  );
}

function focus(element: HTMLElement | null): void {
  element?.focus();
}

export function ActionPage(): ReactNode {
  const name = useParams().action!;
  const { key } = useLocation();
  const action = [...ACTIONS, UNDO].find((known) => known.name === name);
  if (!action) return <NotFound>There is no such editorial action.</NotFound>;
  return (
    <>
      <PageHead title={action.title}>
        <p className="lede">{action.description}</p>
      </PageHead>
      <ActionForm key={key} action={action} />
    </>
  );
}
