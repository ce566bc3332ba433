import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

function standIn(name) {
  return `
    let loaded;
    for (const key of ${JSON.stringify(Object.keys(require(name)))}) {
      const get = () => (loaded ??= require("./bundles/${name}.cjs"))[key];
      Object.defineProperty(exports, key, { enumerable: true, get });
    }`;
}

/**
 * An esbuild plugin that loads each of these packages from a bundle of its own, when one of its named exports is first used. So a
 * cluster with no compound label expression never pays for ohm-js.
 */
export function requireOnUse(packages) {
  return {
    name: "require-on-use",
    setup(build) {
      const namespace = "on-use";
      build.onResolve({ filter: new RegExp(`^(?:${packages.join("|")})$`) }, ({ path }) => ({ path, namespace }));
      build.onResolve({ filter: /^\.\/bundles\//, namespace }, () => ({ external: true }));
      build.onLoad({ filter: /./, namespace }, ({ path }) => ({ contents: standIn(path) }));
    },
  };
}
