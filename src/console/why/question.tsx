import type { ReactNode } from "react";
import { EntityLink, type Card } from "../entities/entity-name.js";
import { words } from "../ui/format.js";
import { Badge } from "../ui/marks.js";
import { PageHead } from "../ui/page.js";
import { Tabs } from "../ui/tabs.js";

/** The controls that choose the pair to ask about. */
export function Question({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="question">
      <Tabs label="Questions" links={{ "/why": "A link", "/why/recommendation": "A recommendation" }} />
      {children}
    </div>
  );
}

interface AnswerProps {
  title: string;
  from?: Card | null;
  to?: Card | null;
  holds: boolean;
  outcome: string;
  summary: string;
  children?: ReactNode;
}

export function Answer({ title, from, to, holds, outcome, summary, children }: AnswerProps): ReactNode {
  return (
    <PageHead
      title={title}
      eyebrow={
        <>
          {title} <Badge tone={holds ? "good" : "bad"}>{words(outcome)}</Badge>
        </>
      }
      heading={
        from && to ? (
          <>
            <EntityLink entity={from} /> <span className="arrow">→</span> <EntityLink entity={to} />
          </>
        ) : undefined
      }
    >
      <p className="lede">{summary}</p>
      {children}
    </PageHead>
  );
}
