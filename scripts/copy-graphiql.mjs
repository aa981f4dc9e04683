// Puts GraphiQL in dist/graphiql, so that it runs offline and its 120 MB of dependencies are not installed with us.
import { cpSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const FILES = {
  graphiql: ["graphiql.min.js", "graphiql.min.css"],
  react: ["umd/react.production.min.js"],
  "react-dom": ["umd/react-dom.production.min.js"],
};

const require = createRequire(import.meta.url);
const out = fileURLToPath(new URL("../dist/graphiql", import.meta.url));
cpSync(new URL("../src/api/graphiql", import.meta.url), out, { recursive: true });
for (const [name, files] of Object.entries(FILES)) {
  const root = dirname(require.resolve(`${name}/package.json`));
  for (const file of files) cpSync(join(root, file), join(out, basename(file)));
  cpSync(join(root, "LICENSE"), join(out, `${name}.LICENSE.txt`));
}
