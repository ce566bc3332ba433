import { X509Certificate } from "node:crypto";
import {
  get as getHttp,
  type IncomingHttpHeaders,
  type IncomingMessage,
  validateHeaderName,
  validateHeaderValue,
} from "node:http";
import { get as getHttps } from "node:https";
import { pipeline } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { createGunzip } from "node:zlib";
import { UsageError } from "../../base/finding.js";
import { formatDuration } from "../../base/units.js";
import { errorCode, readSource } from "../disk.js";
import type { Io } from "../io.js";

export interface Connection {
  readonly headers: Readonly<Record<string, string>>;
  readonly ca?: string;
  readonly timeoutMs: number;
  readonly retries: number;
  /** The most that is read of one reply. */
  readonly mostBytes: number;
}

export interface Reply {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: string;
  /** The body is only the first `mostBytes` of it. */
  readonly isCut: boolean;
}

/** No reply came. */
export class Unreachable extends UsageError {}

/** A reply that keeps trickling in is given this many time-outs in all. */
const SLOW_REPLY_FACTOR = 10;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 8000;
const PASSING_STATUSES = new Set([429, 500, 502, 503, 504]);
const PASSING_CAUSES: Readonly<Record<string, string>> = {
  ECONNREFUSED: "the connection was refused",
  ECONNRESET: "the connection was closed early",
  EPIPE: "the connection was closed early",
  Z_BUF_ERROR: "the connection was closed early",
  EHOSTUNREACH: "there is no route to the host",
  ENETUNREACH: "there is no route to the host",
  EAI_AGAIN: "the name server did not answer",
  ETIMEDOUT: "the connection timed out",
};

class Silence extends Error {}

/** One GET, repeated while it fails in a way that may pass. It never follows a redirect. */
export async function get(url: URL, connection: Connection): Promise<Reply> {
  for (let attempt = 0; ; attempt++) {
    const isLast = attempt >= connection.retries;
    try {
      const reply = await getOnce(url, connection);
      if (isLast || !PASSING_STATUSES.has(reply.status)) return reply;
    } catch (error) {
      const mayPass = error instanceof Silence || Object.hasOwn(PASSING_CAUSES, errorCode(error) ?? "");
      if (isLast || !mayPass) throw describeFailure(error, url, connection);
    }
    await sleep(Math.min(FIRST_PAUSE_MS * 2 ** attempt, LONGEST_PAUSE_MS));
  }
}

function getOnce(url: URL, { headers, ca, timeoutMs, mostBytes }: Connection): Promise<Reply> {
  let deadline: NodeJS.Timeout | undefined;
  const options = {
    headers: { accept: "application/json", "accept-encoding": "gzip", "user-agent": "hadoop-lbs", ...headers },
    timeout: Math.min(timeoutMs, LONGEST_TIMER_MS),
    agent: false,
    rejectUnauthorized: true,
    ca,
  };
  return new Promise<Reply>((resolve, reject) => {
    const request = (url.protocol === "https:" ? getHttps : getHttp)(url, options, (response) => {
      readBody(response, mostBytes).then(resolve, reject);
    });
    const giveUp = (): void => {
      reject(new Silence());
      request.destroy();
    };
    request.on("error", reject).on("timeout", giveUp);
    deadline = setTimeout(giveUp, Math.min(timeoutMs * SLOW_REPLY_FACTOR, LONGEST_TIMER_MS));
  }).finally(() => clearTimeout(deadline));
}

async function readBody(response: IncomingMessage, mostBytes: number): Promise<Reply> {
  const { statusCode: status = 0, headers } = response;
  const stream = headers["content-encoding"] === "gzip" ? pipeline(response, createGunzip(), () => {}) : response;
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    if ((bytes += chunk.length) > mostBytes) break;
  }
  return { status, headers, body: new TextDecoder().decode(Buffer.concat(chunks)), isCut: bytes > mostBytes };
}

function describeFailure(error: unknown, url: URL, { timeoutMs }: Connection): Unreachable {
  const fail = (cause: string, help: string): Unreachable =>
    new Unreachable(`cannot read ${url.origin}${url.pathname}: ${cause}`, help);
  const code = errorCode(error) ?? "";
  const message = error instanceof Error ? error.message : String(error);
  const checkAddress = "check the address: the web port is usually 8088 for http and 8090 for https";
  if (error instanceof Silence)
    return fail(`no whole reply came in time (${formatDuration(timeoutMs)})`, "raise --timeout");
  if (code === "ENOTFOUND") return fail("there is no such host", checkAddress);
  if (code === "ERR_TLS_CERT_ALTNAME_INVALID") {
    return fail("its certificate is for another host", "write the host's name as the certificate has it");
  }
  if (/CERT|UNABLE_TO_VERIFY/.test(code)) {
    return fail(`its certificate is not trusted (${message})`, "pass your authority's certificate with --ca FILE");
  }
  if (code === "EPROTO" || code.startsWith("ERR_SSL")) return fail("it does not speak HTTPS there", "try http://");
  if (code.startsWith("HPE_")) return fail("it does not speak HTTP there", `try https://, or ${checkAddress}`);
  return fail(PASSING_CAUSES[code] ?? message, checkAddress);
}

/** Credentials come from the environment, so that they stay out of the list of processes. No message quotes them. */
export function headersFrom(env: Io["env"]): Record<string, string> {
  const token = env.LBS_IMPORT_TOKEN?.trim();
  const lines = (env.LBS_IMPORT_HEADER ?? "").split(/\r?\n/).filter((line) => line.trim() !== "");
  const entries = [...(token ? [`Authorization: Bearer ${token}`] : []), ...lines].map((line) => {
    const [, name = "", value = ""] = /^\s*([^:]*):([^]*)$/.exec(line) ?? [];
    try {
      validateHeaderName(name);
      validateHeaderValue(name, value);
    } catch {
      const help = 'LBS_IMPORT_HEADER takes "Name: value", and LBS_IMPORT_TOKEN the token alone, on one line';
      throw new UsageError("the credentials in the environment do not make an HTTP header", help);
    }
    return [name.toLowerCase(), value.trim()] as const;
  });
  return Object.fromEntries(entries);
}

export function readAuthority(io: Io, path: string): string {
  const { text } = readSource(io, path);
  try {
    new X509Certificate(text);
    return text;
  } catch {
    const help = "export one from a Java trust store with `keytool -exportcert -rfc`";
    throw new UsageError(`${path} holds no certificate in PEM form`, help);
  }
}
