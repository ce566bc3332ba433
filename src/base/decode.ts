import { type Encoding, Source } from "./source.js";

/** Decodes a file however it was saved. Whether Hadoop would accept the encoding is for each format's reader to say. */
export function decode(file: string, bytes: Uint8Array): Source {
  const encoding = unicodeEncoding(bytes);
  if (encoding === "utf-16le" || encoding === "utf-16be") {
    return new Source(file, new TextDecoder(encoding).decode(bytes), encoding, bytes[0]! >= 0xfe);
  }
  try {
    return new Source(file, new TextDecoder("utf-8", { fatal: true }).decode(bytes), encoding);
  } catch {
    const body = encoding === "utf-8-bom" ? bytes.subarray(3) : bytes;
    return new Source(file, new TextDecoder("latin1").decode(body), "latin1");
  }
}

function unicodeEncoding(bytes: Uint8Array): Encoding {
  const [first, second, third] = bytes;
  if (first === 0xef && second === 0xbb && third === 0xbf) return "utf-8-bom";
  if (first === 0xff && second === 0xfe) return "utf-16le";
  if (first === 0xfe && second === 0xff) return "utf-16be";
  // Without a mark, UTF-16 shows in the zero byte of its first, ASCII, character.
  if (first && second === 0) return "utf-16le";
  if (first === 0 && second) return "utf-16be";
  return "utf-8";
}

/** The inverse of `decode`. UTF-16 always gets its byte-order mark. */
export function encode(text: string, encoding: Encoding): Uint8Array {
  switch (encoding) {
    case "utf-8":
      return new TextEncoder().encode(text);
    case "utf-8-bom":
      return new TextEncoder().encode(`\ufeff${text}`);
    case "latin1": {
      const alphabet = new TextDecoder("latin1").decode(Uint8Array.from({ length: 256 }, (_, byte) => byte));
      return Uint8Array.from(text, (character) => alphabet.indexOf(alphabet.includes(character) ? character : "?"));
    }
    case "utf-16le":
    case "utf-16be": {
      const marked = `\ufeff${text}`;
      const view = new DataView(new ArrayBuffer(marked.length * 2));
      for (let at = 0; at < marked.length; at++) view.setUint16(at * 2, marked.charCodeAt(at), encoding === "utf-16le");
      return new Uint8Array(view.buffer);
    }
  }
}
