import { layered } from '../playbook/layers.ts';
import type { Play, Prompt } from '../playbook/tree.ts';
import { InputError } from '../source/errors.ts';
import { type RawDict, Template, type Value } from '../source/value.ts';
import { resolve, toText } from '../template/index.ts';
import type { Scope } from '../template/scope.ts';
import { playScope } from './scope.ts';
import type { Run } from './state.ts';
import { flagOf, settingOf, textOf } from './values.ts';

const unanswered = ({ prompts }: Play, { options }: Run) => prompts.filter(({ name }) => !options.extraVars.has(name));

/** Ansible would go on with the text "None", which may then become a password. */
export function checkPrompts(plays: readonly Play[], run: Run): void {
  if (run.options.ask) return;
  const stuck = plays.flatMap((play) => unanswered(play, run)).find(({ options }) => !options.has('default'));
  if (!stuck) return;
  throw new InputError(`There is no terminal at which to ask for "${stuck.name}".`, {
    position: stuck.position,
    remedy: `Pass -e ${stuck.name}=VALUE, or give the prompt a default.`,
  });
}

async function answerTo({ name, options, position }: Prompt, scope: Scope, run: Run): Promise<Value> {
  const { ask } = run.options;
  const fallback = settingOf(options.get('default'), scope) ?? '';
  if (!ask) {
    run.emit({ type: 'warning', text: `There is no terminal, so "${name}" takes its default.`, position });
    return fallback;
  }
  const secret = flagOf(options.get('private'), scope) ?? true;
  const offer = secret || fallback === '' ? '' : ` [${toText(fallback)}]`;
  const question = `${textOf(options.get('prompt'), scope) ?? name}${offer}: `;
  for (;;) {
    const answer = await ask(question, secret);
    if (secret) run.secrets.keep(answer);
    const mistyped = flagOf(options.get('confirm'), scope) && answer !== (await ask(`confirm ${question}`, secret));
    if (!mistyped) return answer || fallback;
    run.emit({ type: 'warning', text: 'The two answers differ.' });
  }
}

function hashed(answer: Value, { options, position }: Prompt, scope: Scope): Value {
  const scheme = textOf(options.get('encrypt'), scope);
  if (scheme === undefined) return answer;
  const given = new Map<string, Value>().set('answer', toText(answer)).set('scheme', scheme.replace(/_crypt$/, ''));
  for (const name of ['salt', 'salt_size']) given.set(name, settingOf(options.get(name), scope) ?? null);
  const hash = new Template('{{ answer | password_hash(scheme, salt=salt, salt_size=salt_size) }}', position);
  return resolve(hash, layered([given]));
}

/** `vars_prompt`. An answer is text, and never a template. */
export async function askPrompts(play: Play, run: Run): Promise<RawDict> {
  const answers: RawDict = new Map();
  const scope = playScope(run, play, answers);
  for (const prompt of unanswered(play, run)) {
    answers.set(prompt.name, hashed(await answerTo(prompt, scope, run), prompt, scope));
  }
  return answers;
}
