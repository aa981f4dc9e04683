import { once } from "node:events";
import { connect, createServer, type AddressInfo, type Socket } from "node:net";
import { neo4jEnvironment } from "../support/neo4j.js";

/** A loopback port that leads to the test run's Neo4j, and that a test can cut or hold without stopping it. */
export async function relayToNeo4j() {
  const { hostname, port } = new URL(neo4jEnvironment().NEO4J_URI);
  const sockets = new Set<Socket>();
  let held = false;
  const relay = createServer((client) => {
    const database = connect(Number(port), hostname);
    for (const [from, to] of [
      [client, database],
      [database, client],
    ]) {
      sockets.add(from);
      from.on("data", (bytes) => to.write(bytes)).on("error", () => {});
      from.on("close", () => sockets.delete(from) && to.destroy());
      if (held) from.pause();
    }
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  const own = (relay.address() as AddressInfo).port;
  return {
    environment: { ...neo4jEnvironment(), NEO4J_URI: `bolt://127.0.0.1:${own}` },
    cut: () => {
      relay.close();
      for (const socket of sockets) socket.destroy();
    },
    restore: () => once(relay.listen(own, "127.0.0.1"), "listening"),
    /** While held, connections stay open and nothing passes. */
    hold: (hold: boolean) => {
      held = hold;
      for (const socket of sockets) socket[hold ? "pause" : "resume"]();
    },
  };
}
