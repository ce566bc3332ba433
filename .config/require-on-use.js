import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

const LOADER = `
  import { createRequire } from "node:module";
  export const load = createRequire(import.meta.url);`;

function standIn(name) {
  return `
    let loaded;
    for (const key of ${JSON.stringify(Object.keys(require(name)))}) {
      const get = () => (loaded ??= require("on-use-loader").load(${JSON.stringify(name)}))[key];
      Object.defineProperty(exports, key, { enumerable: true, get });
    }`;
}

/**
 * An esbuild plugin that loads these packages when one of their named exports is first used, and from their CommonJS
 * builds, which Node.js starts sooner. So a cluster with no compound label expression never pays for ohm-js.
 */
export function requireOnUse(packages) {
  const filter = new RegExp(`^(?:on-use-loader|${packages.join("|")})$`);
  return {
    name: "require-on-use",
    setup(build) {
      build.onResolve({ filter }, ({ path }) => ({ path, namespace: "on-use" }));
      build.onLoad({ filter, namespace: "on-use" }, ({ path }) => ({
        contents: path === "on-use-loader" ? LOADER : standIn(path),
      }));
    },
  };
}
