import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { decodeJwt, exportJWK, generateKeyPair, SignJWT, type JWK, type JWTPayload } from "jose";
import Provider, { type Adapter } from "oidc-provider";

export const AUDIENCE = "https://music.example/graphql";
export const CLIENT = "backend";
const SECRET = "the client's secret";
const SCOPES = "horotone/service horotone/editor other/editor editor service";

async function newKey(): Promise<JWK> {
  const { privateKey } = await generateKeyPair("RS256", { extractable: true });
  return { ...(await exportJWK(privateKey)), kid: randomUUID() };
}

/** A real OpenID provider on loopback, which gives JWT access tokens for client credentials. */
export async function startIdentityProvider() {
  let keys = [await newKey()];
  let changes: JWTPayload = {};
  let answer: RequestListener;
  let fault: RequestListener | undefined;
  let keyRequests = 0;
  const server = createServer((request, response) => {
    if (request.url === "/jwks") keyRequests++;
    (request.url === "/jwks" && fault ? fault : answer)(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  const issuer = `http://127.0.0.1:${port}`;

  function configure(): void {
    const handle = new Provider(issuer, {
      jwks: { keys },
      // Tokens that are JWTs need no storage.
      adapter: () => ({}) as Adapter,
      clients: [
        { client_id: CLIENT, client_secret: SECRET, grant_types: ["client_credentials"], response_types: [] },
      ],
      ttl: { ClientCredentials: 3600 },
      features: {
        devInteractions: { enabled: false },
        clientCredentials: { enabled: true },
        resourceIndicators: {
          defaultResource: () => AUDIENCE,
          getResourceServerInfo: () => ({ scope: SCOPES, accessTokenFormat: "jwt" }),
        },
      },
      formats: { customizers: { jwt: (_context, _token, jwt) => void Object.assign(jwt.payload, changes) } },
    }).callback();
    answer = (request, response) => void handle(request, response);
  }
  configure();

  return {
    settings: { jwksUrl: `${issuer}/jwks`, jwtIssuer: issuer, jwtAudience: AUDIENCE },
    /** `claims` give the token the shape that another provider's would have. */
    async token(scope: string, claims: JWTPayload = {}): Promise<string> {
      changes = claims;
      const response = await fetch(`${issuer}/token`, {
        method: "POST",
        headers: { authorization: `Basic ${btoa(`${CLIENT}:${encodeURIComponent(SECRET)}`)}` },
        body: new URLSearchParams({ grant_type: "client_credentials", scope }),
      });
      if (!response.ok) throw new Error(await response.text());
      return ((await response.json()) as { access_token: string }).access_token;
    },
    /** This provider will not leave out the audience, so its token is signed again with its key, as Cognito would write it. */
    async cognitoToken(scope: string, claims: JWTPayload = {}): Promise<string> {
      return new SignJWT({
        ...decodeJwt(await this.token(scope)),
        aud: undefined,
        token_use: "access",
        ...claims,
      })
        .setProtectedHeader({ alg: "RS256", kid: keys[0].kid })
        .sign({ ...keys[0] });
    },
    /** Signs with a new key from now on, and withdraws the old one. */
    async rotate(): Promise<void> {
      keys = [await newKey()];
      configure();
    },
    keyRequests: () => keyRequests,
    /** Answers requests for the keys in the provider's place, as a broken proxy before it would. */
    fail: (how: RequestListener | undefined) => void (fault = how),
    async stop(): Promise<void> {
      server.close().closeAllConnections();
      await once(server, "close");
    },
    resume: () => once(server.listen(port, "127.0.0.1"), "listening"),
  };
}

export type IdentityProvider = Awaited<ReturnType<typeof startIdentityProvider>>;
