import { expect, it, onTestFinished } from "vitest";
import { CLIENT, startIdentityProvider } from "../support/identity-provider.js";
import { startSampleServer } from "../support/server.js";

it("tells callers and the log that the identity provider is down, and serves what needs no token", async () => {
  const provider = await startIdentityProvider();
  const server = await startSampleServer(provider.settings);
  onTestFinished(() => server.close());
  const token = await provider.token("horotone/service");
  const query = '{ viewer { subject roles } artist(name: "Metallica") { name } }';

  await provider.stop();
  expect(await server.request(query, {}, token)).toMatchObject({
    code: "IDENTITY_PROVIDER_UNAVAILABLE",
    data: { viewer: null, artist: { name: "Metallica" } },
  });
  expect(server.logLines.filter(({ level }) => level === "error")).toMatchObject([
    { msg: "The identity provider cannot be reached", jwksUrl: provider.settings.jwksUrl },
  ]);
  expect(JSON.stringify(server.logLines)).not.toContain(token);

  await provider.resume();
  expect((await server.query(query, {}, token)).viewer).toEqual({ subject: CLIENT, roles: ["service"] });
  await provider.stop();
});
