import Table from "cli-table3";

export function tableText({ head, rows }: { head: string[]; rows: string[][] }): string {
  const table = new Table({ head, style: { head: [], border: [], compact: true } });
  for (const row of rows) table.push(row);
  return table.toString();
}
