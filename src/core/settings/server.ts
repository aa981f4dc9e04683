import { z } from "zod";

export const serverSettings = z.object({
  host: z.string().default("127.0.0.1").describe("Address to listen on"),
  port: z.int().min(0).max(65535).default(4000).describe("Port to listen on; 0 picks a free one"),
});
export type ServerSettings = z.infer<typeof serverSettings>;
