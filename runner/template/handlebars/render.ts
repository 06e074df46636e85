import Handlebars from 'handlebars';
import { InputError } from '../../source/errors.ts';
import { readTextFile } from '../../source/text-file.ts';
import { LazyDict } from '../../source/value.ts';
import type { Context } from '../builtins/define.ts';
import { fail, locate, UndefinedError } from '../errors.ts';
import { expose, recover } from './data.ts';
import { HELPERS, INSERT } from './helpers.ts';

type Helper = (this: unknown, ...args: unknown[]) => unknown;
type HelperCall = { name: string; loc: hbs.AST.SourceLocation };

const BLOCKS = ['if', 'unless', 'each', 'with'];
const NAMES = [...BLOCKS, 'lookup', ...Object.keys(HELPERS)];
const REMEDY = `Correct the tag. The helpers are: ${NAMES.filter((name) => name !== INSERT).join(', ')}.`;

/**
 * Handlebars' own strict mode lets an undefined argument through to a helper, and without escaping it adds up
 * `{{a}}{{b}}` if both are numbers. So every insertion is made the argument of a helper, and the helpers are strict.
 */
class Insertions extends Handlebars.Visitor {
  override MustacheStatement(node: hbs.AST.MustacheStatement): void {
    const isCall = node.params.length > 0 || node.hash !== undefined;
    node.params = [isCall ? { ...node, type: 'SubExpression' } : node.path];
    node.path = { type: 'PathExpression', data: false, depth: 0, parts: [INSERT], original: INSERT, loc: node.loc };
  }

  override BlockStatement(node: hbs.AST.BlockStatement): void {
    if (!BLOCKS.includes(node.path.original))
      throw new Handlebars.Exception(`unknown block ${node.path.original}`, node);
    super.BlockStatement(node);
  }
}

const compiled = new Map<string, Handlebars.TemplateDelegate>();

function compile(text: string): Handlebars.TemplateDelegate {
  const program = Handlebars.parseWithoutProcessing(text);
  new Insertions().accept(program);
  const knownHelpers = { ...Object.fromEntries(NAMES.map((name) => [name, true])), log: false };
  const template = Handlebars.compile(program, { noEscape: true, knownHelpersOnly: true, knownHelpers });
  compiled.set(text, template);
  return template;
}

export function renderHandlebars(file: string, context: Context): string {
  const text = readTextFile(file);
  const variables = new LazyDict(
    () => context.names(),
    (name) => context.lookup(String(name)),
  );
  try {
    return (compiled.get(text) ?? compile(text))(expose(variables), {
      helpers: strictHelpers(file, text),
      allowProtoPropertiesByDefault: false,
      allowProtoMethodsByDefault: false,
    });
  } catch (error) {
    throw error instanceof InputError || error instanceof RangeError ? error : reword(error as Error, file);
  }
}

function strictHelpers(file: string, text: string): Record<string, Helper> {
  const strict = (helper: Helper, arity: number): Helper =>
    function (...args) {
      const { name, loc } = args.at(-1) as HelperCall;
      try {
        if (args.length - 1 !== arity) fail(`The helper '${name}' takes ${arity} argument(s).`, REMEDY);
        if (!args.includes(undefined)) return helper.apply(this, args);
        const tag = text
          .split('\n')
          [loc.start.line - 1]?.slice(loc.start.column)
          .match(/^.*?(?:\}\}|\)|$)/)?.[0];
        throw new UndefinedError(`${tag} reads something that is undefined.`, {
          remedy: 'Set the variable, or test for it with {{#if}}.',
        });
      } catch (error) {
        throw locate(error, { file, line: loc.start.line, column: loc.start.column + 1 });
      }
    };
  const ours = Object.entries(HELPERS).map(([name, helper]) => [
    name,
    strict((...args) => helper(...args.slice(0, -1).map(recover)), helper.length),
  ]);
  return {
    ...Object.fromEntries(ours),
    each: strict(Handlebars.helpers.each as Helper, 1),
    with: strict(Handlebars.helpers.with as Helper, 1),
  };
}

/** Handlebars has the line in a property, or for a parse error in the message alone. */
function reword(error: Error & { lineNumber?: number }, file: string): InputError {
  const line = error.lineNumber ?? Number(/error on line (\d+)/.exec(error.message)?.[1] ?? 1);
  const problem = /error on line/.test(error.message)
    ? 'a tag is malformed or a block is never closed'
    : error.message.replace(/^You specified knownHelpersOnly, but used the /, '').replace(/ - \d+:\d+$/, '');
  return new InputError(`Handlebars error: ${problem}.`, { position: { file, line, column: 1 }, remedy: REMEDY });
}
