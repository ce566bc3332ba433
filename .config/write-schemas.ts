import { writeFileSync } from "node:fs";
import { jsonSchemas } from "./json-schemas.js";

for (const [name, text] of Object.entries(jsonSchemas())) {
  writeFileSync(new URL(`../man/schemas/${name}`, import.meta.url), text);
}
