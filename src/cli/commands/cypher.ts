import type { Command } from "commander";
import type { NamedQuery } from "../../store/analyst/named-queries.js";
import { action } from "../action.js";
import { wholeNumber } from "../options.js";

interface Flags {
  param: string[];
  csv?: boolean;
  timeout: number;
  maxRows: number;
}

function listText(queries: NamedQuery[]): string {
  const entry = ({ name, description, parameters }: NamedQuery): string =>
    `${name}${parameters.map((parameter) => ` [--param ${parameter}=…]`).join("")}\n    ${description}`;
  return queries.map(entry).join("\n");
}

export function register(program: Command): void {
  program
    .command("cypher")
    .description("Run a read-only Cypher query, or list the named ones")
    .argument("[query]", "Cypher, or the name of a query in cypher/analyst")
    .option(
      "--param <name=value>",
      "Set a parameter; may be repeated",
      (one, all: string[]) => [...all, one],
      [],
    )
    .option("--csv", "Print the result as CSV")
    .option("--timeout <seconds>", "Stop a query that runs longer", wholeNumber(1, 86_400), 60)
    .option("--max-rows <count>", "Refuse a result with more rows", wholeNumber(1), 1_000_000)
    .action(
      action<Flags>(async ({ args: [query], flags, note, print, store }) => {
        const { bindQuery, namedQueries } = await import("../../store/analyst/named-queries.js");
        if (query === undefined) return print(namedQueries(), listText);

        const { runQuery } = await import("../../store/analyst/run-query.js");
        const { csvLines, jsonLines, tableLines } = await import("../query-output.js");
        const bound = bindQuery(query, flags.param);
        const limits = { timeoutSeconds: flags.timeout, maxRows: flags.maxRows };
        const table = await runQuery((await store()).database, bound, limits, () =>
          note("Waiting for a switch between builds to end."),
        );
        // Line by line, since a large result does not fit in one string.
        const lines = flags.json ? jsonLines : flags.csv ? csvLines : tableLines;
        for (const line of lines(table)) process.stdout.write(line);
      }),
    );
}
