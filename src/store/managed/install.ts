import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { HorotoneError } from "../../core/errors.js";
import { runProgram } from "../processes.js";

export const NEO4J_VERSION = "5.26.30";
const OLDEST_JAVA = 17;
const COPY_DEPENDENCIES = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies";

const POM = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>horotone</groupId>
  <artifactId>neo4j-server</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.neo4j</groupId>
      <artifactId>neo4j</artifactId>
      <version>${NEO4J_VERSION}</version>
    </dependency>
  </dependencies>
</project>
`;

function missingPrerequisite(problem: string, cause?: unknown): HorotoneError {
  return new HorotoneError(
    "MISSING_PREREQUISITE",
    `${problem}\nThe managed Neo4j needs Java ${OLDEST_JAVA} or later and Maven: ` +
      "`apt install default-jre-headless maven` or `brew install openjdk maven`.\n" +
      "Or set NEO4J_URI and NEO4J_PASSWORD to use another server, such as the one in docker-compose.yml " +
      "(`docker compose up -d neo4j`).",
    { cause },
  );
}

/** The absolute path of a Java that is new enough. */
export async function findJava(command: string): Promise<string> {
  const { stderr } = await runProgram(command, ["-XshowSettings:properties", "-version"]).catch((cause) => {
    throw missingPrerequisite(`Java was not found: \`${command}\` does not run.`, cause);
  });
  const version = /java\.specification\.version = (\S+)/.exec(stderr)?.[1];
  const home = /java\.home = (.+)/.exec(stderr)?.[1];
  if (home === undefined || !(Number(version) >= OLDEST_JAVA)) {
    throw missingPrerequisite(`\`${command}\` is Java ${version ?? "of an unknown version"}.`);
  }
  return join(home, "bin", "java");
}

/** The folder of the server's jars, fetched from Maven on first use. It appears whole or not at all. */
export async function installJars(cache: string | undefined, note: (line: string) => void): Promise<string> {
  const root = resolve(cache ?? join(homedir(), ".cache", "horotone"));
  const jars = join(root, `neo4j-${NEO4J_VERSION}`);
  if (existsSync(jars)) return jars;

  note(`Downloading Neo4j Community ${NEO4J_VERSION} (123 MB, once) into ${root}`);
  await mkdir(root, { recursive: true });
  const staging = await mkdtemp(join(root, "download-"));
  try {
    await writeFile(join(staging, "pom.xml"), POM);
    const options = ["-B", "-q", COPY_DEPENDENCIES, "-DincludeScope=runtime", "-DoutputDirectory=lib"];
    await runProgram("mvn", options, { cwd: staging }).catch((cause: { code: unknown; stdout: string }) => {
      const reason = cause.code === "ENOENT" ? "Maven (`mvn`) was not found." : cause.stdout.split("\n")[0];
      throw missingPrerequisite(`Neo4j could not be downloaded. ${reason}`, cause);
    });
    await rename(join(staging, "lib"), jars).catch((error) => {
      // Another home may have finished the same download first.
      if (!existsSync(jars)) throw error;
    });
    return jars;
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}
