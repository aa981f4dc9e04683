import { onTestFinished } from "vitest";
import { Relay } from "../../bench/api/relay.js";
import { neo4jEnvironment } from "../support/neo4j.js";

/** A relay to the test run's Neo4j until the test ends, with the variables that send a command through it. */
export async function relayToNeo4j() {
  const relay = await Relay.to(neo4jEnvironment().NEO4J_URI);
  onTestFinished(() => relay.cut());
  return Object.assign(relay, { environment: { ...neo4jEnvironment(), NEO4J_URI: relay.uri } });
}
