import type { Position } from '../source/errors.ts';
import { LazyDict, type Raw, Template, type Value } from '../source/value.ts';
import { VaultValue } from '../source/vault/value.ts';
import { findBuiltin } from './builtins/index.ts';
import { checkSupport } from './check.ts';
import { at, fail } from './errors.ts';
import { Evaluation } from './evaluation.ts';
import type { FileOptions } from './jinja-file.ts';
import { printed } from './output.ts';
import { OMIT } from './python/markers.ts';
import { isScalar, isTruthy, toBoolean, toList } from './python/values.ts';
import type { Scope } from './scope.ts';
import type { Expression } from './syntax/ast.ts';
import { parseExpression, parseInline } from './syntax/parse.ts';
import { finalize } from './views.ts';

export { UndefinedError, UnsupportedError } from './errors.ts';
export type { FileOptions } from './jinja-file.ts';
export { SUBFOLDER } from './lookups/files.ts';
export { HOST_PATTERNS } from './lookups/variables.ts';
export { toText } from './python/text.ts';
export { isTruthy, toBoolean } from './python/values.ts';

/** Evaluates every template inside. Entries of lists and mappings that come to `omit` are dropped. */
export function resolve(raw: Raw, scope: Scope): Value {
  return isScalar(raw) ? raw : at(positionOf(raw), () => refuseOmit(new Evaluation(scope).resolve(raw)));
}

/** As `resolve`, but undefined if the whole value is `omit`. */
export function resolveOptional(raw: Raw, scope: Scope): Value | undefined {
  if (isScalar(raw)) return raw;
  const value = at(positionOf(raw), () => new Evaluation(scope).resolve(raw));
  return value === OMIT ? undefined : value;
}

/** Undefined if the variable is not set, or is set to `omit`. One whose template is undefined is an error. */
export function variable(name: string, scope: Scope): Value | undefined {
  const raw = scope.lookup(name);
  return raw === undefined ? undefined : resolveOptional(raw, scope);
}

/** One host's entry in `hostvars`. Its values are lazy to their depth, so read them through a template or `resolve`. */
export function hostVariables(scope: Scope): LazyDict {
  return new LazyDict(
    () => scope.names(),
    (name) => {
      const raw = typeof name === 'string' ? scope.lookup(name) : undefined;
      return raw === undefined || isScalar(raw) ? raw : new Evaluation(scope).view(raw);
    },
  );
}

/** Evaluates an expression that is written without `{{ }}`. */
export function evaluate(expression: string, scope: Scope, position?: Position): Value {
  return at(position, () =>
    refuseOmit(finalize(new Evaluation(scope).compute(parseExpression(expression, position), position))),
  );
}

/** Judges a `when:`. What a template in it yields is data, and is never evaluated again. */
export function holds(condition: Raw, scope: Scope, position?: Position): boolean {
  if (Array.isArray(condition)) return condition.every((item) => holds(item, scope, position));
  const where = positionOf(condition) ?? position;
  return at(where, () => {
    const test = readCondition(condition, where);
    if (typeof test === 'boolean') return test;
    const evaluation = new Evaluation(scope);
    return test instanceof Template ? judge(evaluation.view(test)) : isTruthy(evaluation.compute(test, where));
  });
}

/** Ansible would take text, and each item of a list, for a condition. To judge those by truth would silently differ. */
function judge(result: Value): boolean {
  if (Array.isArray(result) && result.some((item) => typeof item === 'string' || item === false))
    return result.every(judge);
  if (typeof result !== 'string') return isTruthy(result);
  if (/^(?:true|false|)$/i.test(result.trim())) return toBoolean(result.trim());
  return fail(
    'The {{ }} of this condition gives text, which Baton never evaluates as an expression.',
    'Write the condition without {{ }}, or put {{ }} around the expression in the variable that it reads.',
  );
}

/** The items of `with_NAME`. The terms are as the user wrote them: one, or a list. */
export function lookUp(name: string, terms: Raw, scope: Scope): Value[] {
  return at(positionOf(terms), () => {
    const evaluation = new Evaluation(scope);
    // first_found passes over names that hold an undefined variable, and roles rely on it.
    const given = /(?:^|\.)first_found$/.test(name) ? [[evaluation.view(terms)]] : evaluation.resolve(terms);
    return toList(finalize(evaluation.apply('lookup', name, Array.isArray(given) ? given : [given], new Map())));
  });
}

export function checkLookup(name: string, position: Position | undefined): void {
  at(position, () => findBuiltin('lookup', name));
}

/** Parses every template inside and evaluates none. */
export function checkSyntax(raw: Raw): void {
  if (raw instanceof VaultValue) return;
  if (raw instanceof Template) checkSupport(parseInline(raw.text, raw.position).body, raw.position);
  else if (Array.isArray(raw) || raw instanceof Map) for (const item of raw.values()) checkSyntax(item);
}

export function checkCondition(condition: Raw, position?: Position): void {
  if (Array.isArray(condition)) {
    for (const item of condition) checkCondition(item, position);
    return;
  }
  const where = positionOf(condition) ?? position;
  at(where, () => {
    const test = readCondition(condition, where);
    if (test instanceof Template) checkSyntax(test);
    else if (typeof test !== 'boolean') checkSupport(test, where);
  });
}

/** Renders a template file: with Handlebars if its name ends in `.hbs`, otherwise with Jinja. */
export async function renderFile(path: string, scope: Scope, options: FileOptions = {}): Promise<string> {
  const evaluation = new Evaluation(scope);
  const handlebars = path.endsWith('.hbs') ? await import('./handlebars/render.ts') : undefined;
  return at(
    { file: path, line: 1, column: 1 },
    () => handlebars?.renderHandlebars(path, evaluation) ?? printed(evaluation.renderFile(path, options)),
  );
}

/** A condition as a constant, an expression, or a template that is one `{{ }}`. */
function readCondition(condition: Raw, position: Position | undefined): boolean | Expression | Template {
  if (condition instanceof Template) {
    const text = condition.text.trim();
    if (/^\{\{.*\}\}$/s.test(text) && parseInline(text, position).body.length === 1)
      return new Template(text, position);
  }
  if (typeof condition === 'string' || condition instanceof Template) return parseExpression(condition, position);
  if (isScalar(condition)) return condition === null || isTruthy(condition);
  return fail('A condition must be an expression, not a mapping.', "Quote the whole condition if it holds ': '.");
}

function refuseOmit(value: Value): Value {
  return value === OMIT ? fail("'omit' cannot stand here, where a value is needed.", 'Give a real default.') : value;
}

function positionOf(raw: Raw): Position | undefined {
  return raw instanceof Template ? raw.position : undefined;
}
