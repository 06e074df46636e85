import type { Value } from '../source/value.ts';
import { fail } from './errors.ts';
import { compute } from './expressions.ts';
import type { Frame } from './frame.ts';
import { attributesOf, Callable, Undefined } from './python/markers.ts';
import { tuple } from './python/values.ts';
import type { MacroDefinition, Statement } from './syntax/ast.ts';

export function makeMacro(
  macro: MacroDefinition,
  frame: Frame,
  capture: (body: Statement[], frame: Frame) => Value,
): Callable {
  const { name, parameters, body } = macro;
  const attributes = attributesOf({ name: () => name, arguments: () => tuple(parameters.map(([each]) => each)) });
  return new Callable((positional, named) => {
    const inner = frame.child();
    const unused = new Map(named);
    parameters.forEach(([parameter, fallback], index) => {
      const given = index < positional.length ? positional[index] : named.get(parameter);
      if (index < positional.length && named.has(parameter)) fail(`The macro '${name}' got '${parameter}' twice.`);
      unused.delete(parameter);
      if (given !== undefined) inner.assign(parameter, given);
      else if (fallback) inner.assign(parameter, compute(fallback, inner));
      else inner.assign(parameter, Undefined.named(`The argument '${parameter}' of '${name}'`));
    });
    inner.assign('caller', named.get('caller') ?? Undefined.named("'caller'"));
    unused.delete('caller');
    if (positional.length > parameters.length && !macro.takesVarargs)
      fail(`The macro '${name}' got too many arguments.`);
    if (unused.size > 0 && !macro.takesKwargs) fail(`The macro '${name}' has no argument '${[...unused.keys()][0]}'.`);
    if (macro.takesVarargs) inner.assign('varargs', tuple(positional.slice(parameters.length)));
    if (macro.takesKwargs) inner.assign('kwargs', unused);
    return frame.context.nested(() => capture(body, inner));
  }, attributes);
}
