import { compareText } from "../base/text.js";
import * as listed from "./rule-list.js";
import type { Rule } from "./rule.js";

export const RULES: readonly Rule[] = Object.values<Rule>(listed).sort((a, b) => compareText(a.id, b.id));
