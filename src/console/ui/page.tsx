import { useEffect, useId, type ReactNode } from "react";

interface PageHeadProps {
  title: string;
  eyebrow?: ReactNode;
  /** Shown in place of the title, which still names the tab. */
  heading?: ReactNode;
  children?: ReactNode;
}

export function PageHead({ title, eyebrow, heading = title, children }: PageHeadProps): ReactNode {
  useEffect(() => {
    document.title = `${title} · Horotone`;
  }, [title]);
  return (
    <header className="stack">
      {eyebrow && <p className="eyebrow inline">{eyebrow}</p>}
      <h1>{heading}</h1>
      {children}
    </header>
  );
}

interface SectionProps {
  title: string;
  aside?: ReactNode;
  note?: ReactNode;
  children: ReactNode;
}

export function Section({ title, aside, note, children }: SectionProps): ReactNode {
  const id = useId();
  return (
    <section className="stack" aria-labelledby={id}>
      <div className="section-head inline spread">
        <h2 id={id}>{title}</h2>
        {aside}
      </div>
      {note && <p className="note">{note}</p>}
      {children}
    </section>
  );
}

export function NotFound({ children }: { children: ReactNode }): ReactNode {
  return (
    <PageHead title="Nothing here" eyebrow="Not found">
      <p className="lede">{children}</p>
    </PageHead>
  );
}
