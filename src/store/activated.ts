import type { Database } from "./database.js";

/** Whether a build has ever been the active one. */
export async function wasActivated(database: Database, buildId: string): Promise<boolean> {
  return (await database.read<{ id: string }>("read/activated-builds")).some(({ id }) => id === buildId);
}
