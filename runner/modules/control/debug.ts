import { InputError } from '../../source/errors.ts';
import { type Json, type Raw, Template, toJson } from '../../source/value.ts';
import { evaluate, resolve, toText, UndefinedError } from '../../template/index.ts';
import type { ShellModule, TaskContext } from '../module.ts';
import { messageText } from './message.ts';

interface Args {
  msg?: Json;
  verbosity: number;
}

interface State {
  verbosity: number;
  variable?: { name: string; value: Json };
}

const VARIABLE_PATH = /^[A-Za-z_]\w*(?:\.\w+|\[(?:\d+|'[\w. /-]*'|"[\w. /-]*")\])*$/;

function expressionOf(written: Raw, { vars, position }: TaskContext): string {
  const text = toText(resolve(written, vars));
  // What a template yields may have come from a host, so it can name a variable but is never run as an expression.
  if (written instanceof Template && !VARIABLE_PATH.test(text)) {
    throw new InputError('"var" takes the name of a variable, and this template does not yield one.', {
      position,
      remedy: 'Leave out the {{ }}, or use "msg".',
    });
  }
  return text;
}

function inspect(name: string, { vars, position }: TaskContext): Json {
  try {
    return toJson(evaluate(name, vars, position));
  } catch (error) {
    if (error instanceof UndefinedError) return `VARIABLE IS NOT DEFINED! ${error.message}`;
    throw error;
  }
}

export const debug: ShellModule<Args, State> = {
  unresolved: ['var'],

  async probe(args, task) {
    const { verbosity, position } = task;
    const written = task.rawArgs.get('var') ?? null;
    if (written === null || verbosity < args.verbosity) return { verbosity };
    if (args.msg !== undefined) throw new InputError('debug takes either "msg" or "var", not both.', { position });
    const name = expressionOf(written, task);
    return { verbosity, variable: { name, value: inspect(name, task) } };
  },

  decide({ msg = 'Hello world!', verbosity }, state) {
    if (state.verbosity < verbosity) return { steps: [], skip: `Shown from -${'v'.repeat(verbosity)}.` };
    if (!state.variable) return { steps: [], result: { msg }, show: messageText(msg) };
    const { name, value } = state.variable;
    return { steps: [], result: { [name]: value }, show: `${name}: ${JSON.stringify(value, null, 2)}` };
  },
};
