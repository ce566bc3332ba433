import { writeFileSync } from "node:fs";
import { RULES } from "../src/lint/all-rules.js";
import { rulesPage } from "../src/report/rules-page.js";

writeFileSync(new URL("../man/lbs-rules.7.md", import.meta.url), rulesPage(RULES));
