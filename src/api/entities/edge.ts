import type { View } from "../../app/serving/view.js";
import { HorotoneError } from "../../core/errors.js";
import { parseRef, refText } from "../../core/kinds.js";
import { Field, ObjectType } from "../decorators.js";
import { decodeCursor, encodeCursor } from "../relay/cursor.js";

export const CURSOR = { description: "Pass it as `after` to continue from here, within the same build." };

export function entityCursor({ graph, snapshot }: View, entity: number, value: number): string {
  const key = refText(graph.ref(entity));
  return encodeCursor(snapshot.build.id, { value, key });
}

/** The base of an edge to an entity, in a list sorted by `sortValue` and then by key. A subclass adds `node`. */
@ObjectType()
export abstract class EntityEdge {
  constructor(
    readonly view: View,
    readonly entity: number,
    readonly sortValue: number,
  ) {}

  @Field(String, CURSOR.description)
  get cursor(): string {
    return entityCursor(this.view, this.entity, this.sortValue);
  }
}

/** The sort value and entity in a cursor from `entityCursor`. Undefined for the first page. */
export function entityAfter(
  { graph, snapshot }: View,
  after: string | null | undefined,
): { value: number; entity: number } | undefined {
  const position = decodeCursor(snapshot.build.id, after);
  if (!position) return undefined;
  const ref = parseRef(position.key);
  // The exact key comes first: following a merge made since would move the place in the list.
  const entity = ref && (graph.findExactly(ref) ?? graph.find(ref));
  if (entity !== undefined) return { value: position.value, entity };
  throw new HorotoneError("STALE_CURSOR", "This cursor's item is gone. Start again from the first page.");
}
