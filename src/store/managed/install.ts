import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { runProgram } from "../processes.js";
import { failureOf, missingPrerequisite } from "./java.js";

export const NEO4J_VERSION = "5.26.30";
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
    await runProgram("mvn", options, { cwd: staging }).catch((error: unknown) => {
      throw missingPrerequisite(`Neo4j could not be downloaded. ${failureOf("Maven (`mvn`)", error)}`);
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
