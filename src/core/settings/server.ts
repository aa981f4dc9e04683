import { z } from "zod";

const limit = (preset: number, description: string): z.ZodDefault<z.ZodInt> =>
  z.int().positive().default(preset).describe(description);

const origin = z
  .string()
  .refine(
    (text) => text === "*" || URL.parse(text)?.origin === text,
    "Expected an origin such as https://app.example.com, or *",
  );

export const serverSettings = z.object({
  host: z.string().min(1).default("127.0.0.1").describe("Address to listen on"),
  port: z.int().min(0).max(65535).default(4000).describe("Port to listen on; 0 picks a free one"),
  corsOrigins: z.array(origin).default([]).describe("Origins whose pages may call the API"),
  allowedHosts: z
    .array(
      z
        .string()
        .regex(
          /^(\*|(\*\.)?[\w-]+(\.[\w-]+)*|\[[\da-f:.]+\])$/i,
          "Expected a name with no port, such as api.example.com or *.example.com, or *",
        ),
    )
    .default([])
    .describe("Names that a request's Host may have, besides localhost; needed behind a proxy"),
  trustedProxies: z
    .array(z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()], "Expected an IP address or a CIDR range"))
    .default([])
    .describe("Proxies whose X-Forwarded-For names the client"),
  subgraph: z.boolean().default(false).describe("Serve as an Apollo Federation subgraph"),
  logLevel: z
    .enum(["debug", "info", "warn", "error", "silent"])
    .default("info")
    .describe("Least level to log; requests are logged at info"),
  compileAfterRuns: z.int().nonnegative().default(2).describe("Runs of a query before it is compiled"),
  maxBodyBytes: limit(1_048_576, "Largest request body"),
  maxQueryTokens: limit(10_000, "Most lexical tokens in a query, and most comments"),
  maxQueryDepth: limit(20, "Deepest nesting of fields in a query"),
  maxQueryAliases: limit(500, "Most aliases in a query"),
  maxQueryCost: limit(100_000, "Highest estimated cost of a query"),
  maxResponseBytes: limit(10_485_760, "Largest answer to a query"),
  maxRequestSeconds: z
    .number()
    .positive()
    .max(3600)
    .default(30)
    .describe("Longest that a query may wait for its answer"),
  maxRequestsPerSecond: limit(50_000, "Most requests a second from one address"),
});
export type ServerSettings = z.infer<typeof serverSettings>;
