import { isIP, type AddressInfo } from "node:net";
import type { FastifyInstance } from "fastify";
import type { ServerSettings } from "../../core/settings/server.js";
import { errorBody } from "./errors.js";

const LOOPBACK = /^(127(\.\d+){3}|::1|::ffff:127(\.\d+){3})$/;
const NAME_AND_PORT = /^(?:([\w.-]+?)\.?|\[([\da-f:.]+)\])(?::\d*)?$/;

function matches(pattern: string, name: string): boolean {
  return pattern.startsWith("*") ? name.endsWith(pattern.slice(1)) : name === pattern;
}

/** Makes the test of a `Host` header, for a server that is bound to `address`. */
export function hostTest(
  address: string,
  { host, allowedHosts }: Pick<ServerSettings, "host" | "allowedHosts">,
): (header: string) => boolean {
  const isLocal = LOOPBACK.test(address);
  // A server that is open to the network cannot know its names unless it is told them.
  if (allowedHosts.includes("*") || (!isLocal && allowedHosts.length === 0)) return () => true;
  const patterns = ["localhost", "*.localhost", host, ...allowedHosts].map((pattern) =>
    pattern.toLowerCase().replace(/[[\]]/g, ""),
  );
  return (header) => {
    const [, plain, bracketed] = NAME_AND_PORT.exec(header.toLowerCase()) ?? [];
    const name = plain ?? bracketed ?? "";
    // Probes call an open server by its address, which no other site can pose as.
    const isOwnAddress = isLocal ? LOOPBACK.test(name) : isIP(name) > 0;
    return isOwnAddress || patterns.some((pattern) => matches(pattern, name));
  };
}

/** Refuses requests meant for another site. A page can point its own name at 127.0.0.1, and so get around CORS. */
export function checkHosts(app: FastifyInstance, settings: ServerSettings): void {
  let isOurs = hostTest("127.0.0.1", settings);
  app.server.once("listening", () => {
    isOurs = hostTest((app.server.address() as AddressInfo).address, settings);
  });
  let lastAccepted: string | undefined;
  app.addHook("onRequest", ({ headers: { host } }, reply, done) => {
    // Only HTTP/1.0 may leave the header out, as some health checks do and no browser does.
    if (host === undefined || host === lastAccepted || isOurs(host)) {
      lastAccepted = host;
      return done();
    }
    const message = `This server does not answer for the host ${JSON.stringify(host.slice(0, 100))}. If a proxy sends that name, add it to --allowed-hosts.`;
    reply.code(403).send(errorBody({ code: "FORBIDDEN", message }));
  });
}
