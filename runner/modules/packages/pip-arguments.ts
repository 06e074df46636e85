import { splitWords } from '../../connection/words.ts';
import { passwordsIn, refusePasswords } from './passwords.ts';

/** The options that take a URL, and the variables that pip reads in their place. */
const VARIABLES: Record<string, string> = {
  '-i': 'PIP_INDEX_URL',
  '--index-url': 'PIP_INDEX_URL',
  '--extra-index-url': 'PIP_EXTRA_INDEX_URL',
  '-f': 'PIP_FIND_LINKS',
  '--find-links': 'PIP_FIND_LINKS',
  '--proxy': 'PIP_PROXY',
};

interface Wish {
  requirements?: string | undefined;
  extra_args?: string | undefined;
  editable: boolean;
}

/** Whatever holds a password goes by the environment or standard input, and the rest as arguments. */
export function pipArguments({ requirements, extra_args = '', editable }: Wish, names: string[]) {
  const given = splitWords(extra_args).flatMap((word) => /^(--[\w-]+)=(.*:\/\/.*)$/s.exec(word)?.slice(1) ?? word);
  const isSecret = (text = '') => passwordsIn(text).length > 0;
  const variables = new Map<string, string>();
  const options: string[] = [];
  for (const word of given) {
    const variable = isSecret(word) && VARIABLES[options.at(-1) ?? ''];
    if (variable) {
      options.pop();
      variables.set(variable, [variables.get(variable) ?? [], word].flat().join(' '));
    } else options.push(word);
  }
  refusePasswords({ extra_args: options, requirements }, 'Put it in pip.conf or .netrc on the host.');

  const listed = names.some(isSecret) ? names.map((name) => `${editable ? '--editable ' : ''}${name}\n`) : undefined;
  const file = listed ? '/dev/stdin' : requirements;
  const targets = file ? ['--requirement', file] : names.flatMap((name) => (editable ? ['--editable', name] : name));
  return {
    words: [...options, ...targets],
    environment: Array.from(variables, (pair) => pair.join('=')),
    listed: listed?.join(''),
  };
}
