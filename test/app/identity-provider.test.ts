import type { RequestListener } from "node:http";
import type { JWTPayload } from "jose";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { createAccess, type Role } from "../../src/app/serving/access.js";
import { accessSettings, type AccessSettings } from "../../src/core/settings/access.js";
import { scratchFolder } from "../support/cli.js";
import { CLIENT, startIdentityProvider, type IdentityProvider } from "../support/identity-provider.js";

const MINUTE = 60_000;
const refused = { code: "UNAUTHENTICATED" };
const unavailable = { code: "IDENTITY_PROVIDER_UNAVAILABLE" };
const service = { subject: CLIENT, roles: ["service"] };
const secondsFromNow = (seconds: number) => Math.floor(Date.now() / 1000) + seconds;
const later = (ms: number) => vi.setSystemTime(Date.now() + ms);
let provider: IdentityProvider;
let logged: string[];

beforeEach(async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  provider = await startIdentityProvider();
  logged = [];
});
afterEach(async () => {
  vi.useRealTimers();
  await provider.stop();
});

function verifier(settings: Partial<AccessSettings> = {}) {
  const access = createAccess({ ...accessSettings.parse({ ...provider.settings, ...settings }), home: "" });
  const write = (facts: object, message: string) => void logged.push(`${message} ${JSON.stringify(facts)}`);
  return (token: string) => access.verify(token, { info: write, error: write });
}

const serviceToken = (claims?: JWTPayload) => provider.token("horotone/service", claims);

describe("a token's claims", () => {
  it.each<[string, JWTPayload, Partial<AccessSettings>, Role[]]>([
    ["horotone/service other/editor editor", {}, {}, ["service"]],
    ["horotone/service other/editor", {}, { jwtRolesClaim: "scope" }, ["service"]],
    ["service", {}, { jwtRolesClaim: "scope" }, ["service"]],
    ["other/editor horotone/service", {}, { jwtRolePrefix: "other/" }, ["editor"]],
    ["", { scp: ["horotone/listener"], roles: ["admin", "editor"] }, {}, ["editor", "listener"]],
    ["horotone/editor", { roles: ["editor"], realm: null }, { jwtRolesClaim: "realm.roles" }, []],
    [
      "horotone/service",
      { "cognito:groups": ["editor"] },
      { jwtRolesClaim: "cognito:groups,scope" },
      ["editor", "service"],
    ],
    ["", { "https://a.example/roles": ["editor"] }, { jwtRolesClaim: "https://a.example/roles" }, ["editor"]],
    [
      "",
      { "https://a.example/app": { roles: ["editor"] } },
      { jwtRolesClaim: "https://a.example/app.roles" },
      ["editor"],
    ],
    [
      "",
      { resource_access: { music: { roles: ["editor"] }, "music.example": { roles: ["service"] } } },
      { jwtRolesClaim: "resource_access.music.example.roles" },
      ["service"],
    ],
  ])("with scope %j and %j under %j give %j", async (scope, claims, settings, roles) => {
    expect(await verifier(settings)(await provider.token(scope, claims))).toEqual({ subject: CLIENT, roles });
  });

  it("may name a client in place of an audience, as Cognito's do", async () => {
    const verify = verifier({ jwtAudience: `console,${CLIENT}` });
    expect(await verify(await provider.cognitoToken("horotone/service"))).toEqual(service);
    for (const claims of [{ aud: "other" }, { client_id: "other" }, { client_id: undefined }])
      await expect(verify(await provider.cognitoToken("horotone/service", claims))).rejects.toMatchObject(
        refused,
      );
  });

  it("may be timed by a clock that is up to a minute off", async () => {
    const verify = verifier();
    for (const claims of [{ nbf: secondsFromNow(50), iat: secondsFromNow(50) }, { exp: secondsFromNow(-50) }])
      expect(await verify(await serviceToken(claims))).toEqual(service);
    for (const claims of [{ nbf: secondsFromNow(70) }, { exp: secondsFromNow(-70) }])
      await expect(verify(await serviceToken(claims))).rejects.toMatchObject(refused);
  });

  it("must have the issuer, the audience, an expiry and the provider's signature", async () => {
    const verify = verifier();
    for (const claims of [{ iss: "other" }, { aud: "other" }, { exp: undefined }])
      await expect(verify(await serviceToken(claims))).rejects.toMatchObject(refused);
    const [, editorClaims] = (await provider.token("horotone/editor")).split(".");
    await expect(verify((await serviceToken()).replace(/\..*\./, `.${editorClaims}.`))).rejects.toMatchObject(
      refused,
    );
    expect(() => verifier({ jwtAudience: undefined })).toThrow(/--jwt-issuer and --jwt-audience/);
  });
});

describe("the provider's keys", () => {
  it("follow a rotation at once, and a flood of unknown keys shares one fetch", async () => {
    const verify = verifier();
    const old = await serviceToken();
    await verify(old);
    await provider.rotate();
    expect(await verify(await serviceToken())).toEqual(service);
    const flood = await Promise.all(
      Array.from({ length: 50 }, () => verify(old).catch((error) => error.code)),
    );
    expect(new Set(flood)).toEqual(new Set([refused.code]));
    expect([provider.keyRequests(), logged]).toEqual([3, []]);
  });

  it("lose a withdrawn key after ten minutes", async () => {
    const verify = verifier();
    const token = await serviceToken();
    await verify(token);
    await provider.rotate();
    expect(await verify(token)).toEqual(service);
    later(10 * MINUTE);
    await expect(verify(token)).rejects.toMatchObject(refused);
  });

  it("bridge an outage for six hours, which is logged, and recover with it", async () => {
    const verify = verifier();
    const token = await serviceToken({ exp: secondsFromNow(86_400) });
    await verify(token);
    const until = new Date(Date.now() + 370 * MINUTE).toISOString();
    await provider.stop();
    later(10 * MINUTE);
    expect(await verify(token)).toEqual(service);
    expect(logged).toEqual([expect.stringMatching(new RegExp(`cannot be reached.*${until}`))]);
    later(359 * MINUTE);
    expect(await verify(token)).toEqual(service);
    later(MINUTE);
    await expect(verify(token)).rejects.toMatchObject(unavailable);
    await provider.resume();
    expect(await verify(token)).toEqual(service);
    expect(logged.at(-1)).toContain("gives its keys again");
  });

  it("tell a bad token from one that they cannot judge during an outage", async () => {
    const verify = verifier();
    const [token, expired] = [await serviceToken(), await serviceToken({ exp: 1 })];
    await verify(token);
    await provider.rotate();
    provider.fail((_, response) => response.writeHead(502).end());
    await expect(verify(await serviceToken())).rejects.toMatchObject(unavailable);
    expect(await verify(token)).toEqual(service);
    await expect(verify(expired)).rejects.toMatchObject(refused);
    const local = createAccess({ ...accessSettings.parse({}), home: scratchFolder() });
    for (const bad of ["letmein", await local.issue({ subject: "ed", roles: ["editor"] })])
      await expect(verifier()(bad)).rejects.toMatchObject(refused);
  });

  it.each<[string, RequestListener, string]>([
    ["redirects", (_, response) => response.writeHead(302, { location: "/moved" }).end(), "/moved"],
    ["status 503", (_, response) => response.writeHead(503).end(), "/jwks"],
    ["other than a set of keys", (_, response) => response.end("<html>"), "jwks_uri"],
    ["other than a set of keys", (_, response) => response.end('{"issuer":"x"}'), "jwks_uri"],
    ["cannot be reached", ({ socket }) => socket.destroy(), "/jwks"],
    ["does not answer", (_, response) => response.write("{"), "/jwks"],
  ])("are missed with the words %j", async (problem, fault, detail) => {
    provider.fail(fault);
    const error = await verifier()(await serviceToken()).catch((thrown) => thrown);
    expect(error).toMatchObject({ ...unavailable, message: expect.stringContaining(problem) });
    expect(error.message).not.toContain(detail);
    expect(logged).toEqual([expect.stringMatching(new RegExp(`${problem}.*${detail}`))]);
  });
});
