import { writeFileSync } from "node:fs";
import { packagePath } from "../src/core/package-path.js";
import { settingsPage } from "./settings-page.js";

writeFileSync(packagePath("docs/settings.md"), settingsPage());
