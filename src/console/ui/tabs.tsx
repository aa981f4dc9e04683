import type { ReactNode } from "react";
import { NavLink } from "react-router";

interface Props {
  label: string;
  /** Titles by path. */
  links: Record<string, string>;
  /** Whether a tab is also current on the pages below its path. */
  nested?: boolean;
}

export function Tabs({ label, links, nested }: Props): ReactNode {
  return (
    <nav className="tabs" aria-label={label}>
      {Object.entries(links).map(([path, title]) => (
        <NavLink key={path} to={path} end={!nested}>
          {title}
        </NavLink>
      ))}
    </nav>
  );
}
