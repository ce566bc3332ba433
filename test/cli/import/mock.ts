import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { createServer as createSecureServer } from "node:https";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { packageRoot } from "../../support/paths.js";

/** Replies of a real ResourceManager; `live/record` saves them. */
export const recorded = (...path: string[]) => join(packageRoot, "test/cli/import/recorded", ...path);
export const liveFiles = (scheduler: string) => join(packageRoot, "test/cli/import/live", scheduler);
export const reply = (cluster: string, name: string) => JSON.parse(readFileSync(recorded(cluster, name), "utf8"));

export function textOf(directory: string) {
  return readdirSync(directory)
    .map((name) => readFileSync(join(directory, name), "utf8"))
    .join("\n");
}

const FILES: Record<string, string> = { "get-node-labels": "labels" };

/** Returns true if it has dealt with the request. */
type Intercept = (url: URL, response: ServerResponse, request: IncomingMessage) => unknown;

/** Serves recorded replies on loopback, and remembers what it was asked. */
export async function resourceManager(cluster: string, intercept?: Intercept, tls?: { key: string; cert: string }) {
  const requests: { method?: string; url: URL; headers: IncomingMessage["headers"] }[] = [];
  const handle = (request: IncomingMessage, response: ServerResponse) => {
    const url = new URL(request.url!, "http://127.0.0.1");
    requests.push({ method: request.method, url, headers: request.headers });
    if (intercept?.(url, response, request)) return;
    const last = url.pathname.split("/").at(-1)!;
    const name = url.searchParams.get("states")?.includes("FINISHED") ? "finished-apps" : (FILES[last] ?? last);
    const path = recorded(cluster, `${name}.json`);
    if (existsSync(path)) response.end(readFileSync(path));
    else response.writeHead(400).end("This API only supports to retrieve scheduler configuration from a mutable-conf");
  };
  const server = tls ? createSecureServer(tls, handle) : createServer(handle);
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { address: `${tls ? "https" : "http"}://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}
