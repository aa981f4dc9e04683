import { once } from "node:events";
import { connect, createServer, type AddressInfo, type Socket } from "node:net";

/** Bolt's COMMIT message, with its framing. */
export const COMMIT = Buffer.from("0002b0120000", "hex");

/** One client's connection, and the relay's own to Neo4j. */
export interface Line {
  client: Socket;
  database: Socket;
  /** Nothing more passes, and neither end is told. */
  dropped: boolean;
  /** The client is sent a reset when it next writes, as by a firewall that has forgotten the connection. */
  forgotten: boolean;
}

/** A loopback port that leads to Neo4j, and whose connections can be made to fail without stopping it. */
export class Relay {
  readonly lines = new Set<Line>();
  uri = "";
  private readonly server = createServer((client) => this.join(client));
  private held = false;
  /** Says whether it has taken the bytes. */
  private trap: ((line: Line, bytes: Buffer) => boolean) | undefined;

  private constructor(private readonly target: URL) {}

  static async to(uri: string): Promise<Relay> {
    const relay = new Relay(new URL(uri));
    await once(relay.server.listen(0, "127.0.0.1"), "listening");
    relay.uri = `bolt://127.0.0.1:${(relay.server.address() as AddressInfo).port}`;
    return relay;
  }

  /** Closes every connection, and refuses new ones. */
  cut(): void {
    this.server.close();
    for (const { client, database } of this.lines) for (const socket of [client, database]) socket.destroy();
    this.lines.clear();
  }

  async restore(): Promise<void> {
    await once(this.server.listen(Number(new URL(this.uri).port), "127.0.0.1"), "listening");
  }

  /** While held, connections are accepted and stay open, and nothing passes: Neo4j seems suspended. */
  hold(held: boolean): void {
    this.held = held;
    for (const { client, database } of this.lines)
      for (const socket of [client, database]) socket[held ? "pause" : "resume"]();
  }

  /** Spoils the connections that are open now. New ones work. */
  spoil(how: "dropped" | "forgotten"): void {
    for (const line of this.lines) line[how] = true;
  }

  /** Once a client has sent all `signs` in turn on one connection, drops it, and leaves the last bytes to `spring`. */
  intercept(signs: (string | Buffer)[], spring: (line: Line, bytes: Buffer) => void): Promise<void> {
    const seen = new Map<Line, number>();
    return new Promise((resolve) => {
      this.trap = (line, bytes) => {
        const count = seen.get(line) ?? 0;
        if (!bytes.includes(signs[count])) return false;
        seen.set(line, count + 1);
        if (count + 1 < signs.length) return false;
        this.trap = undefined;
        line.dropped = true;
        resolve(spring(line, bytes));
        return true;
      };
    });
  }

  private join(client: Socket): void {
    const database = connect(Number(this.target.port), this.target.hostname);
    const line = { client, database, dropped: false, forgotten: false };
    this.lines.add(line);
    client.on("data", (bytes) => {
      if (line.dropped) return;
      if (line.forgotten) client.resetAndDestroy();
      else if (!this.trap?.(line, bytes)) database.write(bytes);
    });
    database.on("data", (bytes) => line.dropped || client.write(bytes));
    for (const [socket, other] of [
      [client, database],
      [database, client],
    ]) {
      socket.setNoDelay().on("error", () => {});
      socket.on("close", () => line.dropped || (this.lines.delete(line) && other.destroy()));
      if (this.held) socket.pause();
    }
  }
}
