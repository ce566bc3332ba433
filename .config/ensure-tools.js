import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

// A fresh clone has no tools, nor has the one that `npm install --global GIT-URL` builds, as pre-commit does for a hook.
if (!existsSync("node_modules/esbuild")) {
  execSync("npm ci --no-global --prefix . --include=dev --ignore-scripts --no-audit --no-fund", { stdio: "inherit" });
}
