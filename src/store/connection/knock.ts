import { connect, isIP } from "node:net";
import { connect as connectSecurely } from "node:tls";

const BOLT_PORT = 7687;
/** How every Bolt connection opens: four fixed bytes, then the versions on offer, here 5.0 to 5.8. */
const GREETING = Buffer.from("6060b017" + "00080805".padEnd(32, "0"), "hex");

/**
 * Whether anything at the address reacts to a new connection before `signal` aborts. A refusal counts, because the
 * driver then fails by itself. The driver cannot ask this: it never gives up a greeting that gets no reply.
 */
export function knock(uri: string, signal: AbortSignal): Promise<boolean> {
  const { protocol, hostname, port } = new URL(uri);
  const host = hostname.replace(/^\[|\]$/g, "");
  const address = { host, port: Number(port || BOLT_PORT) };
  const socket = protocol.includes("+s")
    ? connectSecurely({ ...address, servername: isIP(host) ? undefined : host })
    : connect(address);
  return new Promise((resolve) => {
    const end = (): void => {
      socket.destroy();
      resolve(!signal.aborted);
    };
    signal.addEventListener("abort", end);
    socket.on("data", end).on("error", end).on("close", end).unref().write(GREETING);
  });
}
