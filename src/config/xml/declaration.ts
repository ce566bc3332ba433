import type { Source } from "../../base/source.js";
import type { NoteFault } from "./faults.js";

const field = (name: string, value: string): string => String.raw`\s+${name}\s*=\s*(?:"(${value})"|'(${value})')`;
const DECLARATION = new RegExp(
  String.raw`^<\?xml${field("version", String.raw`1\.[01]`)}(?:${field("encoding", String.raw`[A-Za-z][\w.:-]*`)})?` +
    String.raw`(?:${field("standalone", "yes|no")})?\s*\?>`,
);

/** Checks the `<?xml …?>` that may open a file, and that the file is saved in the encoding that Java will take it for. */
export function checkDeclaration({ text, encoding: saved }: Source, note: NoteFault): void {
  const match = DECLARATION.exec(text);
  if (!match && /^<\?xml[\s?]/i.test(text)) {
    const help = 'write <?xml version="1.0" encoding="UTF-8"?>, with straight quotes';
    return note({ offset: 0, length: 5, message: "the XML declaration is malformed", help });
  }
  const declared = match?.[3] ?? match?.[4];
  const refuse = (message: string, help: string, offset?: number): void => {
    const place = offset === undefined ? { offset: text.indexOf(declared!), length: declared!.length } : { offset };
    note({ ...place, rule: "xml-encoding", message, help });
  };
  const resave = 'save the file as UTF-8, with encoding="UTF-8" or no encoding in its declaration';
  const isWide = saved === "utf-16le" || saved === "utf-16be";
  if (declared !== undefined && !isKnownEncoding(declared)) {
    refuse(`"${declared}" is not the name of an encoding`, resave);
  } else if (declared !== undefined && isWide !== /^(?:utf-?16|unicode|(?:iso-10646-)?ucs-2)/i.test(declared)) {
    refuse(`the file says that it is ${declared}, but it is ${isWide ? "" : "not "}saved as UTF-16`, resave);
  } else if (/^(?:us-)?ascii$/i.test(declared ?? "") || (saved === "latin1" && /^utf-?8$/i.test(declared ?? "utf8"))) {
    const offset = text.search(/\P{ASCII}/u);
    if (offset >= 0) refuse(`the file holds characters that are not ${declared ?? "UTF-8"}`, resave, offset);
  }
}

function isKnownEncoding(name: string): boolean {
  if (/^(?:cp|ibm|ms|windows-|iso-?8859[-_])\d+$|^(?:utf|ucs)-?(?:8|16|32)(?:[bl]e)?$|^gb/i.test(name)) return true;
  try {
    return new TextDecoder(name).encoding !== "";
  } catch {
    return false;
  }
}
