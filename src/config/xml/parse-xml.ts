import { XMLParser, XMLValidator } from "fast-xml-parser";
import { fatal, type Report } from "../../base/finding.js";
import type { Source, Span } from "../../base/source.js";

export interface XmlElement {
  readonly name: string;
  readonly attributes: Readonly<Record<string, string>>;
  readonly children: readonly XmlElement[];
  /** Its own text, with entities replaced and nothing trimmed. */
  readonly text: string;
  /** The start tag's name. */
  readonly span: Span;
  /** Its text without the white space around it; the start tag if there is none. */
  readonly textSpan: Span;
}

type ParsedNode = Record<string | symbol, unknown>;

const METADATA = XMLParser.getMetaDataSymbol() as symbol;
const ENTITIES: Readonly<Record<string, string>> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

/** The root element, or `undefined` after reporting why the file is not XML. */
export function parseXml(source: Source, report: Report): XmlElement | undefined {
  const verdict = XMLValidator.validate(source.text);
  if (verdict !== true) {
    const span = { file: source.file, line: verdict.err.line, column: verdict.err.col ?? 1, length: 1 };
    report(fatal("malformed-xml", span, verdict.err.msg, "make the file well-formed XML"));
    return undefined;
  }
  const parser = new XMLParser({
    preserveOrder: true,
    ignoreAttributes: false,
    ignoreDeclaration: true,
    ignorePiTags: true,
    attributeNamePrefix: "",
    parseTagValue: false,
    trimValues: false,
    processEntities: false,
    cdataPropName: "#cdata",
    captureMetaData: true,
  });
  return elementsOf(parser.parse(source.text) as ParsedNode[], source)[0];
}

function elementsOf(nodes: readonly ParsedNode[], source: Source): XmlElement[] {
  return nodes.flatMap((node) => {
    const name = Object.keys(node).find((key) => key !== ":@")!;
    return name.startsWith("#") ? [] : [toElement(name, node, source)];
  });
}

function toElement(name: string, node: ParsedNode, source: Source): XmlElement {
  const content = node[name] as ParsedNode[];
  const { startIndex } = node[METADATA] as { startIndex: number };
  const attributes = Object.entries((node[":@"] ?? {}) as Record<string, string>);
  const text = content.map(textOf).join("");
  return {
    name,
    attributes: Object.fromEntries(attributes.map(([key, value]) => [key, replaceEntities(value)])),
    children: elementsOf(content, source),
    text,
    span: source.spanAt(startIndex + 1, name.length),
    textSpan: text.trim() === "" ? source.spanAt(startIndex + 1, name.length) : spanOfText(source, startIndex),
  };
}

function textOf(node: ParsedNode): string {
  if ("#text" in node) return replaceEntities(node["#text"] as string);
  return "#cdata" in node ? (node["#cdata"] as ParsedNode[]).map((part) => part["#text"] as string).join("") : "";
}

function spanOfText(source: Source, tagOffset: number): Span {
  const text = /(\s*)([^<\r\n]*)/y;
  const start = (text.lastIndex = source.text.indexOf(">", tagOffset) + 1);
  const [, padding = "", firstLine = ""] = text.exec(source.text)!;
  return source.spanAt(start + padding.length, Math.max(1, firstLine.trimEnd().length));
}

function replaceEntities(text: string): string {
  return text.replace(/&(#x[\da-f]+|#\d+|\w+);/gi, (whole, name: string) =>
    name.startsWith("#") ? String.fromCodePoint(Number(`0${name.slice(1)}`)) : (ENTITIES[name] ?? whole),
  );
}
