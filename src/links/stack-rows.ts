type Column = Uint8Array | Uint32Array | Float64Array;

/** Joins the rows of some parents into one sparse table with a row for every entity, and a column of each of `types`. */
export function stackRows<Table extends Record<string, Column>>(
  rows: readonly NoInfer<Record<keyof Table | "items", Column> & { parent: number }>[],
  entityCount: number,
  types: { [Name in keyof Table]: new (length: number) => Table[Name] },
): Table & { offsets: Uint32Array } {
  const offsets = new Uint32Array(entityCount + 1);
  for (const { parent, items } of rows) offsets[parent + 1] = items.length;
  for (let entity = 0; entity < entityCount; entity++) offsets[entity + 1] += offsets[entity];
  const table = {} as Table;
  for (const name in types) {
    table[name] = new types[name](offsets[entityCount]);
    for (const row of rows) table[name].set(row[name], offsets[row.parent]);
  }
  return { offsets, ...table };
}
