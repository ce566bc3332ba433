import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

// `npm install --global GIT-URL`, which is how pre-commit installs a hook, builds the clone without its devDependencies.
if (process.env.npm_config_global === "true" && !existsSync("node_modules/esbuild")) {
  execSync("npm ci --no-global --prefix . --include=dev --ignore-scripts --no-audit --no-fund", { stdio: "inherit" });
}
