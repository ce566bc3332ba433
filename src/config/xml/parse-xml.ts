import { XMLParser } from "fast-xml-parser";
import { fatal, type Report } from "../../base/finding.js";
import { LIMITS } from "../../base/limits.js";
import { Source, type Span } from "../../base/source.js";
import { checkDeclaration } from "./declaration.js";
import { decodeCharacters, expandEntities, readDoctype } from "./entities.js";
import { type Fault, skip, UnreadableXml } from "./faults.js";
import { checkWellFormed } from "./well-formed.js";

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

export interface XmlOptions {
  /** YARN's Fair Scheduler refuses a DOCTYPE, which Hadoop's other readers take. */
  readonly refusesDoctype?: boolean;
  /** Hadoop's `Configuration` wants each namespace prefix declared, and its other readers do not. */
  readonly checksPrefixes?: boolean;
}

type ParsedNode = Record<string | symbol, unknown>;
type SpanAt = (offset: number, length?: number) => Span;

const METADATA = XMLParser.getMetaDataSymbol() as symbol;
const ATTRIBUTES = ":@";
const NO_ATTRIBUTES = Object.freeze({});
const NO_CHILDREN = Object.freeze([]);
const ASIDE = /\s+|<!--[^]*?-->|<!\[CDATA\[/y;
const REST_OF_LINE = /[^<\n]*?(?=[<\n]|\]\]>|$)/y;
const MAX_FAULTS = 200;
/** Keeps names such as `constructor`, which the parser would refuse, apart from JavaScript's own. */
const NAME_GUARD = "@";
const JAVASCRIPT_NAMES = new Set([...Object.getOwnPropertyNames(Object.prototype), "prototype"]);

/**
 * The root element, or `undefined` after reporting why the file is not XML. A fault that leaves the meaning plain, such
 * as a raw `&`, is reported as fatal and reading carries on.
 */
export function parseXml(original: Source, report: Report, options: XmlOptions = {}): XmlElement | undefined {
  // XML reads every line ending as a line feed. Lines and columns stay as they were.
  const source = new Source(
    original.file,
    original.text.replace(/\r\n?/g, "\n"),
    original.encoding,
    original.hasByteOrderMark,
  );
  let spanAt: SpanAt = (offset, length) => source.spanAt(offset, length);
  let faults = 0;
  const reportFault = ({ offset, length, message, help, rule = "malformed-xml", replacement }: Fault): void => {
    const span = spanAt(offset, length);
    const isInPlace =
      replacement !== undefined && source.text.startsWith("&".repeat(span.length), source.offsetOf(span));
    report({ ...fatal(rule, span, message, help), ...(isInPlace && { fix: [{ span, text: replacement }] }) });
  };
  const note = (fault: Fault): void => {
    if (++faults > MAX_FAULTS) throw new UnreadableXml(fault);
    reportFault(fault);
  };
  try {
    checkDeclaration(source, note);
    const doctype = readDoctype(source.text);
    if (doctype && options.refusesDoctype) {
      const help = "remove it, and write out its entities";
      note({ offset: doctype.start, length: 9, message: "the Fair Scheduler refuses a file with a DOCTYPE", help });
    }
    const expansion = doctype && expandEntities(source.text, doctype, externalReporter(source, report));
    if (expansion) spanAt = (offset, length) => source.spanAt(expansion.originalOffset(offset), length);
    const text = checkWellFormed(expansion?.text ?? source.text, {
      note,
      lineOf: (offset) => spanAt(offset).line,
      checksPrefixes: options.checksPrefixes ?? false,
    });
    const root = parse(text).find(tagOf);
    return root && elementOf(root, tagOf(root)!, text, spanAt);
  } catch (error) {
    if (!(error instanceof UnreadableXml)) throw error;
    reportFault(error.fault);
    return undefined;
  }
}

function externalReporter(source: Source, report: Report): (offset: number, reference: string) => void {
  const named = new Set<string>();
  return (offset, reference) => {
    if (named.has(reference) || named.add(reference).size > MAX_FAULTS) return;
    report({
      rule: "unread-include",
      severity: "warning",
      span: source.spanAt(offset, reference.length),
      message: `${reference} is kept in another file and is never fetched, so what it holds is missing from every answer`,
      help: "paste its text here, or use <xi:include> with a local file",
    });
  };
}

function parse(text: string): ParsedNode[] {
  const parser = new XMLParser({
    preserveOrder: true,
    ignoreAttributes: false,
    ignoreDeclaration: true,
    ignorePiTags: true,
    attributeNamePrefix: NAME_GUARD,
    transformTagName: (name) => (JAVASCRIPT_NAMES.has(name) ? NAME_GUARD + name : name),
    parseTagValue: false,
    trimValues: false,
    processEntities: false,
    cdataPropName: "#cdata",
    captureMetaData: true,
    maxNestedTags: LIMITS.xmlDepth + 1,
    jPath: false,
  });
  return parser.parse(text) as ParsedNode[];
}

/** A large file has tens of thousands of elements, so this allocates little for each. */
function elementOf(node: ParsedNode, key: string, text: string, spanAt: SpanAt): XmlElement {
  const parts = node[key] as ParsedNode[];
  const name = key[0] === NAME_GUARD ? key.slice(1) : key;
  const { startIndex } = node[METADATA] as { startIndex: number };
  const span = spanAt(startIndex + 1, name.length);
  let children: XmlElement[] | undefined;
  let ownText = "";
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index]!;
    const tag = tagOf(part);
    if (tag === undefined) ownText += textOf(part);
    else (children ??= []).push(elementOf(part, tag, text, spanAt));
  }
  const textSpan = ownText.trim() === "" ? span : spanOfText(text, startIndex, spanAt);
  return { name, attributes: attributesOf(node), children: children ?? NO_CHILDREN, text: ownText, span, textSpan };
}

function tagOf(node: ParsedNode): string | undefined {
  if (node[METADATA] !== undefined) for (const key in node) if (key !== ATTRIBUTES) return key;
  return undefined;
}

function attributesOf(node: ParsedNode): XmlElement["attributes"] {
  const written = node[ATTRIBUTES] as Record<string, string> | undefined;
  if (!written) return NO_ATTRIBUTES;
  return Object.fromEntries(
    Object.keys(written).map((key) => [key.slice(1), decodeCharacters(written[key]!.replace(/[\t\n]/g, " "))]),
  );
}

function textOf(node: ParsedNode): string {
  if ("#text" in node) return decodeCharacters(node["#text"] as string);
  return "#cdata" in node ? (node["#cdata"] as ParsedNode[]).map((part) => part["#text"] as string).join("") : "";
}

function spanOfText(text: string, tagOffset: number, spanAt: SpanAt): Span {
  let start = text.indexOf(">", tagOffset) + 1;
  for (let end; (end = skip(ASIDE, text, start));) start = end;
  const firstLine = text.slice(start, skip(REST_OF_LINE, text, start));
  return spanAt(start, Math.max(1, firstLine.trimEnd().length));
}
