import { InvalidArgumentError, Option, type Command } from "commander";
import type { z } from "zod";
import { INPUT_KINDS, type InputKind, type InputPaths } from "../core/counts.js";
import { describeSetting, flagName } from "./config.js";

/** Gives a command a flag for each setting of the groups. Secrets get none, since others can read a command line. */
export function withSettings(command: Command, ...groups: z.ZodObject[]): Command {
  for (const [key, schema] of groups.flatMap((group) => Object.entries<z.ZodType>(group.shape))) {
    const { type, description, default: preset, enum: choices, secret } = describeSetting(schema);
    if (secret === true) continue;
    const value =
      type === "boolean"
        ? "[true|false]"
        : `<${choices?.join("|") ?? (type === "array" ? "values..." : "value")}>`;
    const shown = preset === undefined || type === "array" ? "" : ` (default: ${JSON.stringify(preset)})`;
    command.addOption(new Option(`${flagName(key)} ${value}`, `${description}${shown}`));
  }
  return command;
}

const INPUT_HELP: Record<InputKind, string> = {
  spins: "Radio spins: station, artist, title, and played_at or spins + days; NAME=PATH names a lone station",
  artistStations: "Artist stations: seed_artist, artist, title, and starts + completions or completed",
  listens:
    "Listening logs: user, artist, and optionally title, plays, played_at; NAME=PATH names a lone listener or a source",
  stations: "Station catalogue: station, format",
  artists: "Artist catalogue: artist, genres",
  tracks: "Track catalogue: track_id, artist, title",
};

/** Gives a command the six input flags, each taking files, folders or globs. */
export function withInputs(command: Command): Command {
  for (const input of INPUT_KINDS) command.option(`${flagName(input)} <paths...>`, INPUT_HELP[input]);
  return command;
}

export function inputsOf(flags: InputPaths): InputPaths {
  return Object.fromEntries(
    INPUT_KINDS.filter((input) => flags[input]).map((input) => [input, flags[input]]),
  );
}

export function hasInputs(flags: InputPaths): boolean {
  return INPUT_KINDS.some((input) => flags[input]);
}

/** Parses a flag that is no setting. */
export function wholeNumber(min: number, max = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(
      `Expected a whole number from ${min}${max < Number.MAX_SAFE_INTEGER ? ` to ${max}` : ""}.`,
    );
  };
}
