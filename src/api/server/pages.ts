import { join } from "node:path";
import fastifyStatic from "@fastify/static";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { packagePath } from "../../core/package-path.js";
import { errorBody } from "./errors.js";

const CONSOLE = packagePath("dist/console");
const GRAPHIQL = packagePath("dist/graphiql");

const STRICT_POLICY =
  "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";
/** GraphiQL's editor writes style elements, and its style sheet embeds its fonts. */
const GRAPHIQL_POLICY = `${STRICT_POLICY}; style-src 'self' 'unsafe-inline'; font-src data:; img-src 'self' data:`;

/** Whether a browser is navigating here, as opposed to a script fetching. */
export function wantsPage({ method, headers }: FastifyRequest): boolean {
  return (method === "GET" || method === "HEAD") && headers.accept?.includes("text/html") === true;
}

export function sendGraphiql(reply: FastifyReply): FastifyReply {
  return reply.header("vary", "accept").sendFile("index.html", GRAPHIQL);
}

/** The console at `/`, with its own routes falling back to its one page, and GraphiQL at `/graphiql`. */
export async function servePages(app: FastifyInstance): Promise<void> {
  const options = {
    cacheControl: false,
    setHeaders: (reply: FastifyReply, file: string): void => {
      const hashed = file.startsWith(join(CONSOLE, "assets"));
      reply.headers({
        "cache-control": hashed ? "public, max-age=31536000, immutable" : "no-cache",
        "content-security-policy": file.startsWith(GRAPHIQL) ? GRAPHIQL_POLICY : STRICT_POLICY,
        "referrer-policy": "no-referrer",
      });
    },
  };
  await app.register(fastifyStatic, { ...options, root: CONSOLE });
  await app.register(fastifyStatic, {
    ...options,
    root: GRAPHIQL,
    prefix: "/graphiql/",
    decorateReply: false,
  });
  app.get("/graphiql", (_request, reply) => sendGraphiql(reply));
  app.setNotFoundHandler((request, reply) =>
    wantsPage(request)
      ? reply.sendFile("index.html", CONSOLE)
      : reply
          .code(404)
          .send(errorBody({ code: "NOT_FOUND", message: "Nothing is here. The API is at /graphql." })),
  );
}
