import {
  defaultFieldResolver,
  getNullableType,
  GraphQLError,
  isListType,
  type GraphQLFieldResolver,
} from "graphql";
import type { Context } from "../context.js";

/** What a value counts for besides its text: about the length of a number, and more than any punctuation. */
const VALUE_BYTES = 16;

function ownBytes(value: unknown): number {
  return VALUE_BYTES + (typeof value === "string" ? value.length : 0);
}

/** What is left of `room` after `value`. It stops counting once nothing is. */
function roomAfter(value: unknown, room: number): number {
  room -= ownBytes(value);
  if (typeof value !== "object" || value === null) return room;
  if (Array.isArray(value)) {
    for (let at = 0; at < value.length && room >= 0; at++) room = roomAfter(value[at], room);
    return room;
  }
  for (const name in value) {
    const inner = (value as Record<string, unknown>)[name];
    if (inner !== undefined && room >= 0) room = roomAfter(inner, room - name.length);
  }
  return room;
}

/**
 * Holds one answer to a size. Cost cannot, since it knows neither the lengths of a catalogue's texts and lists, nor
 * how much of its input a request has sent back.
 */
export class ResponseMeter {
  private room: number;
  private full: GraphQLError | undefined;

  constructor(private readonly limitBytes: number) {
    this.room = limitBytes;
  }

  /** Reads plain properties for the interpreter, and stops it from building an answer that is sure to be refused. */
  readonly resolve: GraphQLFieldResolver<unknown, Context> = (root, args, context, info) => {
    const read = (): unknown => {
      // An error that has a path is passed on as it is, which makes each further failure cheap.
      if (this.room < 0) throw (this.full ??= new GraphQLError("The answer is too large.", { path: [] }));
      const value = defaultFieldResolver(root, args, context, info);
      this.room -= String(info.path.key).length + ownBytes(value);
      if (Array.isArray(value)) for (const item of value) this.room -= ownBytes(item);
      return value;
    };
    return isListType(getNullableType(info.returnType)) ? context.pacer.run(read) : read();
  };

  /** Whether a finished answer may be sent. Text at its top is an editor's export of the rules, which always may. */
  admits(data: object | null): boolean {
    const counted = Object.values(data ?? {}).filter((value) => typeof value !== "string");
    return this.full === undefined && roomAfter(counted, this.limitBytes) >= 0;
  }
}
