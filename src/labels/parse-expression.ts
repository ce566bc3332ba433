import { type Grammar, grammar, type Node, type Semantics } from "ohm-js";
import { LIMITS } from "../base/limits.js";
import type { Expression } from "./expression.js";
import { CURLY_QUOTE } from "./label-name.js";

interface ExpressionError {
  readonly ok: false;
  /** From 0, in the text that was given. */
  readonly offset: number;
  readonly message: string;
  readonly help: string;
}

export type ParsedExpression = { readonly ok: true; readonly expression: Expression } | ExpressionError;

// No rule recurses, because 256 levels of one would overflow the stack. Parentheses are paired before the grammar runs,
// and `buildTree` applies them and the precedence.
const GRAMMAR = String.raw`
  LabelExpression {
    Expression = Operand (("&&" | "||") Operand)*
    Operand = ("!" | "(")* (quoted | name) ")"*
    quoted = "'" (~"'" any)+ "'" | "\"" (~"\"" any)+ "\""
    name = ("a".."z" | "A".."Z" | "_") ("a".."z" | "A".."Z" | "0".."9" | "_" | "-")*
  }`;

type Token = "&&" | "||" | "!" | "(" | ")" | Expression;

let parser: { grammar: Grammar; semantics: Semantics } | undefined;

export function parseExpression(text: string): ParsedExpression {
  // MapR takes these only as the whole expression; inside a longer one, `all` is an ordinary label.
  if (/^(?:\*|all|"\*"|"all")$/.test(text.trim())) return { ok: true, expression: { kind: "any" } };
  const error = checkBeforeParsing(text);
  if (error) return error;
  if (/^[A-Za-z_][\w-]*$/.test(text)) return { ok: true, expression: { kind: "label", name: text } };
  parser ??= buildParser();
  const match = parser.grammar.match(text);
  if (match.failed()) return explainFailure(text, match.getRightmostFailurePosition());
  return { ok: true, expression: buildTree((parser.semantics(match) as { tokens: Token[] }).tokens) };
}

function buildParser(): { grammar: Grammar; semantics: Semantics } {
  const tokensOf = (node: Node): Token[] => node.tokens as Token[];
  const built = grammar(GRAMMAR);
  const semantics = built.createSemantics().addAttribute<Token[]>("tokens", {
    Expression: (first, operators, rest) => [
      ...tokensOf(first),
      ...rest.children.flatMap((operand, index) => [
        operators.child(index).sourceString as Token,
        ...tokensOf(operand),
      ]),
    ],
    Operand: (before, label, after) => {
      const name = label.ctorName === "quoted" ? label.sourceString.slice(1, -1) : label.sourceString;
      const marks = ({ children }: Node): Token[] => children.map((mark) => mark.sourceString as Token);
      return [...marks(before), { kind: "label", name }, ...marks(after)];
    },
  });
  return { grammar: built, semantics };
}

/** The inside of a pair of parentheses, as far as it has been read: an OR of ANDs. */
interface OpenGroup {
  readonly alternatives: Expression[][];
  negatesNext: boolean;
}

function buildTree(tokens: readonly Token[]): Expression {
  const open = (): OpenGroup => ({ alternatives: [[]], negatesNext: false });
  const join = (kind: "and" | "or", operands: Expression[]): Expression =>
    operands.length === 1 ? operands[0]! : { kind, operands };
  const close = ({ alternatives }: OpenGroup): Expression =>
    join(
      "or",
      alternatives.map((terms) => join("and", terms)),
    );
  const groups = [open()];
  for (const token of tokens) {
    if (token === "(") groups.push(open());
    else if (token === "!") groups.at(-1)!.negatesNext = !groups.at(-1)!.negatesNext;
    else if (token === "||") groups.at(-1)!.alternatives.push([]);
    else if (token !== "&&") {
      const operand = token === ")" ? close(groups.pop()!) : token;
      const group = groups.at(-1)!;
      group.alternatives.at(-1)!.push(group.negatesNext ? { kind: "not", operand } : operand);
      group.negatesNext = false;
    }
  }
  return close(groups[0]!);
}

function failure(offset: number, message: string, help: string): ExpressionError {
  return { ok: false, offset, message, help };
}

/** The limits, and the mistakes whose cause lies before the point where the parser would stop. */
function checkBeforeParsing(text: string): ExpressionError | undefined {
  if (text.trim() === "") return failure(0, "the expression is empty", 'name a label, or write "*" for any node');
  if (text.length > LIMITS.expressionLength) {
    const message = `the expression is longer than ${LIMITS.expressionLength} characters`;
    return failure(LIMITS.expressionLength, message, "give the nodes that it selects one label, and name that");
  }
  const curly = text.search(CURLY_QUOTE);
  if (curly >= 0) {
    const message = `${text[curly]} is a curly quote, which neither a shell nor Hadoop treats as a quote`;
    return failure(curly, message, `retype it as a straight quote: " or '`);
  }
  const open: number[] = [];
  for (const { 0: token, index } of text.matchAll(/"[^"]*"|'[^']*'|["'()]/g)) {
    if (token === "(") {
      if (open.push(index) <= LIMITS.parentheses) continue;
      return failure(index, `parentheses are nested more than ${LIMITS.parentheses} deep`, "flatten the expression");
    } else if (token === ")") {
      if (open.pop() === undefined) return failure(index, 'this ")" closes nothing', 'remove it, or add a "("');
    } else if (token.length === 1) {
      return failure(index, "this quote is never closed", `add ${token} after the label`);
    } else if (token.length === 2) {
      return failure(index, "the quotes hold no label", "put a label between them, or remove them");
    } else if (/&&|\|\|/.test(token)) {
      return failure(index, "the quotes make one label of a whole expression", "quote each label by itself");
    }
  }
  const unclosed = open.pop();
  return unclosed === undefined ? undefined : failure(unclosed, 'this "(" is never closed', 'add a ")"');
}

function explainFailure(text: string, position: number): ExpressionError {
  const before = text.slice(0, position).trimEnd();
  const rest = text.slice(position).trimStart();
  const offset = text.length - rest.length;
  if (rest === "") return failure(before.length - 1, "the expression ends where a label is due", "add the label");
  const found = /^(?:&amp;|&&|\|\||[\w-]+|.)/su.exec(rest)![0];
  if (found === "&amp;") return failure(offset, '"&amp;" means "&" only in XML, and only once', 'write "&&"');
  if (found === "*") return failure(offset, '"*" means any node only when it stands alone', "name each label in full");
  if (!/[\w"')-]$/.test(before)) {
    return /^\d/.test(found)
      ? failure(offset, `the label "${found}" starts with a digit`, "rename it to start with a letter")
      : failure(offset, `expected a label, found "${found}"`, 'write a label, "!" or "(" here');
  }
  if (found === "&" || found === "|") {
    return failure(offset, `a single "${found}" is not an operator`, `write "${found}${found}"`);
  }
  const help = /^(?:and|or|,)$/i.test(found)
    ? 'write && for "and", and || for "or"'
    : /^[\w"'(!]/.test(found)
      ? "join labels with && or ||, and quote a label that holds a space: 'Production Machines'"
      : 'a label holds only letters, digits, "_", "-" and, in quotes, spaces';
  return failure(offset, `expected && or ||, found "${found}"`, help);
}
