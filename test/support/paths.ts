import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const packageRoot = fileURLToPath(new URL("../..", import.meta.url));

export function fixturePath(name: string) {
  return join(packageRoot, "fixtures", name);
}
