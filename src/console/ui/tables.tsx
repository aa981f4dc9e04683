import type { ReactNode } from "react";

interface FactsProps {
  /** `figures` sets the values large and side by side. */
  look?: "facts" | "figures";
  /** Values by their label. Those that are null, undefined or empty are left out. */
  of: Record<string, ReactNode>;
}

export function Facts({ look = "facts", of }: FactsProps): ReactNode {
  return (
    <dl className={look}>
      {Object.entries(of)
        .filter(([, value]) => value != null && value !== "")
        .map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ReactNode;
  numeric?: boolean;
}

interface TableProps<Row> {
  label: string;
  rows: readonly Row[];
  columns: readonly Column<Row>[];
}

/** A table that scrolls sideways, by keyboard too, where the screen is too narrow for it. */
export function Table<Row>({ label, rows, columns }: TableProps<Row>): ReactNode {
  return (
    <div className="table" role="group" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map(({ title, numeric }) => (
              <th key={title} scope="col" className={numeric ? "number" : undefined}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              {columns.map(({ title, cell, numeric }) => (
                <td key={title} className={numeric ? "number" : undefined}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
