import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { basename, join } from "node:path";

// For `npm install --global GIT-URL`, npm builds a temporary clone with a second global install. That one puts a link to
// the clone where the package is about to be unpacked, and the clone is then deleted. So the link gives way to a folder.
const { npm_config_global_prefix: prefix, npm_package_name: name } = process.env;
if (prefix && name && basename(process.cwd()).startsWith("git-clone")) {
  const target = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", name);
  if (existsSync(target) && lstatSync(target).isSymbolicLink() && realpathSync(target) === realpathSync(".")) {
    unlinkSync(target);
    mkdirSync(target);
  }
}
