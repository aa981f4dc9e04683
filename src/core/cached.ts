import { LRUCache } from "lru-cache";

/** What an `LRUCache` spends on one entry, besides its key and value. */
const ENTRY_BYTES = 200;

/** The most that a string takes, at two bytes a character. */
export function textBytes(text: string): number {
  return 2 * text.length;
}

/** A cache that forgets the entries used longest ago, so as to stay within a size. `bytesOf` estimates a value's memory. */
export function boundedCache<Key extends string | number, Value extends {}>(
  megabytes: number,
  bytesOf: (value: Value, key: Key) => number,
): LRUCache<Key, Value> {
  return new LRUCache({
    maxSize: megabytes * 2 ** 20,
    sizeCalculation: (value, key) =>
      Math.ceil(ENTRY_BYTES + (typeof key === "string" ? textBytes(key) : 0) + bytesOf(value, key)),
  });
}

/** The value of `key` in a map or cache, made and stored on first use. */
export function cached<Key, Value>(
  map: { get(key: Key): Value | undefined; set(key: Key, value: NoInfer<Value>): unknown },
  key: Key,
  make: () => NoInfer<Value>,
): Value {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make()));
  return value;
}

/** Like `cached`, for a read that may fail. A failure is forgotten, so that the next caller tries again. */
export function cachedRead<Key, Value>(
  map: {
    get(key: Key): Promise<Value> | undefined;
    set(key: Key, value: Promise<Value>): unknown;
    delete(key: Key): unknown;
  },
  key: Key,
  read: () => Promise<Value>,
): Promise<Value> {
  return cached(map, key, () =>
    read().catch((error: unknown) => {
      map.delete(key);
      throw error;
    }),
  );
}

/** An object that owns what is worked out from it, so that its caches last exactly as long as it does. */
export class Memo {
  private readonly made = new Map<unknown, unknown>();

  /** Calls `make` on first use and shares its result. The function is the key, so pass one that a module declares. */
  once<Value>(make: (owner: this) => Value): Value {
    return cached(this.made, make, () => make(this)) as Value;
  }

  /** `once` for a read that may fail. */
  readOnce<Value>(read: (owner: this) => Promise<Value>): Promise<Value> {
    return cachedRead(this.made as Map<unknown, Promise<Value>>, read, () => read(this));
  }
}
