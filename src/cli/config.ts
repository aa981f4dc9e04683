import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { z } from "zod";
import { HorotoneError } from "../core/errors.js";
import { accessSettings } from "../core/settings/access.js";
import { buildSettings, paperSettings } from "../core/settings/build.js";
import { databaseSettings } from "../core/settings/database.js";
import { experimentSettings } from "../core/settings/experiment.js";
import { serverSettings } from "../core/settings/server.js";

export const configSchema = z.strictObject({
  home: z.string().default(".horotone").describe("Folder that holds all local state"),
  ...databaseSettings.shape,
  ...buildSettings.shape,
  ...serverSettings.shape,
  ...accessSettings.shape,
  ...experimentSettings.shape,
});
export type Config = z.infer<typeof configSchema>;

const DEFAULT_FILE = "horotone.config.json";

export function flagName(key: string): string {
  return `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

export function variableName(key: string): string {
  const name = flagName(key).slice(2).replaceAll("-", "_").toUpperCase();
  return key.startsWith("neo4j") ? name : `HOROTONE_${name}`;
}

/** A setting's JSON Schema, which holds its type, default and description. */
export function describeSetting(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  return z.toJSONSchema(schema, { io: "input" });
}

const BOOLEANS: Record<string, boolean> = { true: true, "1": true, false: false, "0": false };

/** Flags and variables arrive as text. What does not convert stays text, so that the error can quote it. */
function fromText(schema: z.ZodType, value: unknown): unknown {
  if (typeof value !== "string") return value;
  const { type } = describeSetting(schema);
  if (type === "array") return value.split(",").map((item) => item.trim());
  if (type === "boolean") return BOOLEANS[value.toLowerCase()] ?? value;
  const numeric =
    (type === "number" || type === "integer") && value.trim() !== "" && !Number.isNaN(Number(value));
  return numeric ? Number(value) : value;
}

function readConfigFile(path: string | undefined): Record<string, unknown> {
  if (path === undefined && !existsSync(DEFAULT_FILE)) return {};
  try {
    const text = new TextDecoder().decode(readFileSync(path ?? DEFAULT_FILE));
    return z.record(z.string(), z.unknown()).parse(JSON.parse(text));
  } catch (cause) {
    const message = `Cannot read the configuration file ${path ?? DEFAULT_FILE}: ${(cause as Error).message}`;
    throw new HorotoneError("BAD_CONFIGURATION", message, { cause });
  }
}

/**
 * Flags win over the environment, which wins over the file, the preset and the defaults, in that order.
 * `given` holds just the settings that the user chose, preset included.
 */
export function loadConfig(
  flags: Record<string, unknown>,
  environment: NodeJS.ProcessEnv = process.env,
): { config: Config; given: Partial<Config> } {
  const path = (flags.config as string | undefined) ?? (environment.HOROTONE_CONFIG || undefined);
  let given = readConfigFile(path);
  const origins: Record<string, string> = {};
  for (const [key, schema] of Object.entries(configSchema.shape)) {
    const value = flags[key] ?? (environment[variableName(key)] || undefined);
    if (value === undefined) continue;
    given[key] = fromText(schema, value);
    origins[key] = flags[key] === undefined ? variableName(key) : flagName(key);
  }
  if (given.preset === "paper") given = { ...paperSettings, ...given };
  const parsed = configSchema.safeParse(given);
  if (parsed.success) return { config: { ...parsed.data, home: resolve(parsed.data.home) }, given };

  const problems = parsed.error.issues.map(({ path: [key], message }) => {
    if (typeof key !== "string") return `${path ?? DEFAULT_FILE}: ${message}`;
    const secret = describeSetting(configSchema.shape[key as keyof Config]).secret === true;
    const origin = origins[key] ?? `${key} in ${path ?? DEFAULT_FILE}`;
    return `${origin}${secret ? "" : ` is ${JSON.stringify(given[key])}`}: ${message}`;
  });
  throw new HorotoneError("BAD_CONFIGURATION", problems.join("\n"));
}
