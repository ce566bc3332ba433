import { UsageError } from "../../base/finding.js";

export function isAddress(source: string): boolean {
  return /^[a-z][a-z\d+.-]*:\/\//i.test(source);
}

/** One ResourceManager, or each of a group. An address may be copied from a browser, or lead through a gateway. */
export function parseAddresses(source: string): URL[] {
  return source.split(/,(?=\s*\w+:\/\/)/).map((text) => {
    const url = URL.canParse(text) ? new URL(text) : undefined;
    if (!url || !/^https?:$/.test(url.protocol) || url.hostname.includes(",")) {
      const help = "write its web address, such as http://rm1:8088, or http://rm1:8088,http://rm2:8088 for a pair";
      throw new UsageError("the ResourceManager's address is not an http:// or https:// URL", help);
    }
    if (url.username || url.password) {
      const help = 'use --user NAME, or set LBS_IMPORT_HEADER to "Authorization: Basic …"';
      throw new UsageError(
        "the address holds a user or a password, which others can read in the list of processes",
        help,
      );
    }
    return baseOf(url);
  });
}

export function baseOf(url: URL): URL {
  const base = new URL(url.origin);
  base.pathname = url.pathname.replace(/\/(?:ws\/v1(?:\/.*)?|(?:cluster|ui2)(?:\/(?!.*\/ws\/v1).*)?|conf)$/, "");
  return base;
}

export function showAddress(base: URL): string {
  return base.href.replace(/\/$/, "");
}
