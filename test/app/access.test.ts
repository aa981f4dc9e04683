import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { SignJWT, UnsecuredJWT, type JWTPayload } from "jose";
import { describe, expect, it } from "vitest";
import { createAccess, requireListener, type Caller } from "../../src/app/serving/access.js";
import { accessSettings, type AccessSettings } from "../../src/core/settings/access.js";
import { runCli, scratchFolder } from "../support/cli.js";

const editor: Caller = { subject: "ed", roles: ["editor"] };
const refused = { code: "UNAUTHENTICATED" };
const inAnHour = (): number => Math.floor(Date.now() / 1000) + 3600;

function accessWith(settings: Partial<AccessSettings> = {}, home = scratchFolder()) {
  return createAccess({ ...accessSettings.parse(settings), home });
}

describe("with a local secret", () => {
  const tokenSecret = "s".repeat(32);
  const claims = { sub: "ed", roles: ["editor"], iss: "horotone", aud: "horotone", exp: inAnHour() };
  const signed = (payload: JWTPayload) =>
    new SignJWT(payload).setProtectedHeader({ alg: "HS256" }).sign(Buffer.from(tokenSecret));

  it("prints a token and nothing else, with no database, from a secret that only its owner can read", async () => {
    const home = scratchFolder();
    const runs = await Promise.all(
      [1, 2].map(() => runCli(["token", "--role", "editor", "--subject", "ed"], { HOROTONE_HOME: home })),
    );
    for (const { stdout, stderr } of runs) {
      expect([stdout, stderr]).toEqual([expect.stringMatching(/^[\w-]+\.[\w-]+\.[\w-]+\n$/), ""]);
      expect(await accessWith({}, home).verify(stdout.trim())).toEqual(editor);
    }
    expect(readdirSync(home)).toEqual(["token-secret"]);
    expect(statSync(join(home, "token-secret")).mode & 0o777).toBe(0o600);
  });

  it("has no default secret, and lets servers share a given one", async () => {
    await expect(accessWith().verify(await accessWith().issue(editor))).rejects.toMatchObject(refused);
    expect(await accessWith({ tokenSecret }).verify(await signed(claims))).toEqual(editor);
  });

  it.each<[string, () => Promise<string> | string]>([
    ["expired", () => signed({ ...claims, exp: 1 })],
    ["never expiring", () => signed({ ...claims, exp: undefined })],
    ["not yet valid", () => signed({ ...claims, nbf: inAnHour() })],
    ["without a subject", () => signed({ ...claims, sub: "" })],
    ["for another service", () => signed({ ...claims, aud: "other" })],
    ["unsigned", () => new UnsecuredJWT(claims).encode()],
    ["not a token", () => "letmein"],
    [
      "forged from a listener's",
      async () =>
        (await signed({ ...claims, roles: ["listener"] })).replace(
          /\..*\./,
          `.${Buffer.from(JSON.stringify(claims)).toString("base64url")}.`,
        ),
    ],
  ])("refuses a token that is %s", async (_, make) => {
    await expect(accessWith({ tokenSecret }).verify(await make())).rejects.toMatchObject(refused);
  });
});

it("shows a listener's data to that listener, a service and an editor only", () => {
  for (const role of ["service", "editor"] as const)
    expect(requireListener({ subject: "app", roles: [role] }, "u1").subject).toBe("app");
  expect(requireListener({ subject: "u1", roles: ["listener"] }, "u1").subject).toBe("u1");
  expect(() => requireListener({ subject: "u2", roles: ["listener"] }, "u1")).toThrow(/service role/);
  expect(() => requireListener({ subject: "u1", roles: [] }, "u1")).toThrow(/service role/);
});
