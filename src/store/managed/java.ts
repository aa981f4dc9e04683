import { join } from "node:path";
import { HorotoneError } from "../../core/errors.js";
import { runProgram } from "../processes.js";

const SUPPORTED = [17, 21];
const QUOTED_LINES = 3;

export function missingPrerequisite(problem: string): HorotoneError {
  return new HorotoneError(
    "MISSING_PREREQUISITE",
    `${problem}\nThe managed Neo4j needs Java ${SUPPORTED.join(" or ")}, and Maven.\n` +
      "  Debian or Ubuntu: apt install openjdk-21-jre-headless maven (openjdk-17-jre-headless on Debian 12)\n" +
      '  macOS: brew install openjdk@21 maven && export PATH="$(brew --prefix openjdk@21)/bin:$PATH"\n' +
      "Or set NEO4J_URI and NEO4J_PASSWORD to use another server, such as the one in docker-compose.yml " +
      "(`docker compose up -d neo4j`).",
  );
}

/** Why a program failed, in its own words. Maven reports a bad JAVA_HOME on stderr, and all else on stdout. */
export function failureOf(program: string, error: unknown): string {
  const { code, stdout = "", stderr = "" } = error as { code?: unknown; stdout?: string; stderr?: string };
  if (code === "ENOENT") return `${program} was not found.`;
  const lines = (stdout.trim() || stderr.trim()).split("\n").slice(0, QUOTED_LINES);
  return `${program} failed: ${lines.join(" ") || String(code)}`;
}

interface Java {
  path: string;
  version: number;
}

/** The Java that `command` runs, or why it will not do. */
async function inspect(command: string): Promise<Java | string> {
  try {
    const { stderr } = await runProgram(command, ["-XshowSettings:properties", "-version"]);
    const version = /java\.specification\.version = (?:1\.)?(\d+)/.exec(stderr)?.[1];
    const home = /java\.home = (.+)/.exec(stderr)?.[1];
    return home !== undefined && Number(version) >= SUPPORTED[0]
      ? { path: join(home, "bin", "java"), version: Number(version) }
      : `\`${command}\` is Java ${version ?? "of an unknown version"}.`;
  } catch (error) {
    return failureOf(`Java (\`${command}\`)`, error);
  }
}

/** Maven runs the Java of JAVA_HOME, or the one that Homebrew installs with it and leaves off the PATH. */
async function mavensJava(): Promise<Java | string> {
  try {
    const home = /, runtime: (.+)/.exec((await runProgram("mvn", ["-B", "-v"])).stdout)?.[1];
    return home === undefined ? "Maven names no Java." : await inspect(join(home, "bin", "java"));
  } catch (error) {
    return failureOf("Maven (`mvn`)", error);
  }
}

/** The absolute path of a Java for Neo4j. Unless the user named one, Maven's is tried after the one on the PATH. */
export async function findJava(command: string, note: (line: string) => void): Promise<string> {
  const isSupported = (java: Java | string): boolean =>
    typeof java !== "string" && SUPPORTED.includes(java.version);
  const tried = [await inspect(command)];
  if (command === "java" && !isSupported(tried[0])) tried.push(await mavensJava());
  const usable = tried.filter((java) => typeof java !== "string");
  const java = usable.find(isSupported) ?? usable.at(0);
  if (!java) throw missingPrerequisite((tried as string[]).join("\n"));
  if (!isSupported(java))
    note(
      `Neo4j supports Java ${SUPPORTED.join(" and ")}, and will run on Java ${java.version}. HOROTONE_JAVA_COMMAND chooses another.`,
    );
  return java.path;
}
