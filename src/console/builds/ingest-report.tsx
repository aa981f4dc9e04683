import type { ReactNode } from "react";
import type { ReportFragment } from "../generated/graphql.js";
import { count, counted, words } from "../ui/format.js";
import { Section } from "../ui/page.js";
import { Facts, Table } from "../ui/tables.js";

const TALLIES = ["read", "used", "duplicate", "outsideWindow", "rejected"] as const;

function Files({ files }: { files: NonNullable<ReportFragment["files"]> }): ReactNode {
  return (
    <Table
      label="Files"
      rows={files}
      columns={[
        {
          title: "File and its columns",
          cell: ({ name, columns }) => (
            <>
              {name}
              <div className="note">
                {columns.map((column) => `${column.name} ← ${column.value}`).join(", ")}
              </div>
            </>
          ),
        },
        { title: "Input", cell: ({ input }) => words(input) },
        ...TALLIES.map((tally) => ({
          title: words(tally),
          numeric: true,
          cell: (file: (typeof files)[number]) => count(file[tally]),
        })),
      ]}
    />
  );
}

export function IngestReport({ report }: { report: ReportFragment }): ReactNode {
  const { files, mergeCount, merges, notes, rejectCauses, totals } = report;
  return (
    <Section title="Ingest report">
      <Facts
        look="figures"
        of={Object.fromEntries(TALLIES.map((tally) => [words(tally), count(totals[tally])]))}
      />
      {notes?.map((note) => (
        <p key={note} className="panel">
          {note}
        </p>
      ))}
      {rejectCauses.length > 0 && (
        <Table
          label="Causes of rejects"
          rows={rejectCauses}
          columns={[
            { title: "Why rows were rejected", cell: ({ cause }) => cause },
            { title: "Rows", numeric: true, cell: ({ rows }) => count(rows) },
          ]}
        />
      )}
      {files ? (
        <details>
          <summary>{counted(files.length, "file")}</summary>
          <Files files={files} />
        </details>
      ) : (
        <p className="note">Editors who have signed in also see the files, and the notes on them.</p>
      )}
      {mergeCount > 0 && (
        <details>
          <summary>{counted(mergeCount, "name")} with several spellings</summary>
          <Table
            label="Merged spellings"
            rows={merges}
            columns={[
              { title: "The most played", cell: ({ name }) => name },
              { title: "Also spelled", cell: ({ aliases }) => aliases.join(" · ") },
            ]}
          />
        </details>
      )}
    </Section>
  );
}
