import { quote, Script } from '../connection/script.ts';

const HOME = /^~(?:[A-Za-z_][\w.-]*)?(?:\/|$)/;
const VARIABLE = /(\$[A-Za-z_]\w*|\$\{[A-Za-z_]\w*\})/;
const WILDCARD = /([*?]|\[!?[\w.-]+\])/;

/** Splits at a pattern with one group, and renders the matches and the text between them each in its own way. */
function splice(text: string, pattern: RegExp, match: (part: string) => string, rest: (part: string) => string) {
  return text
    .split(pattern)
    .map((part, index) => (index % 2 ? match(part) : part && rest(part)))
    .join('');
}

/** printenv sees the environment alone, and none of the variables of the script. Without it, a new shell comes close. */
function fromEnvironment(reference: string): string {
  const name = reference.replace(/\W/g, '');
  const inNewShell = `sh -c 'printf %s "\${${name}-$0}"'`;
  const literal = quote(reference);
  return `"$(printenv ${name} 2>/dev/null || if [ $? = 127 ]; then ${inNewShell} ${literal}; else printf %s ${literal}; fi)"`;
}

function expand(text: string, literal: (part: string) => string): Script {
  const home = HOME.exec(text)?.[0] ?? '';
  return new Script(home + splice(text.slice(home.length), VARIABLE, fromEnvironment, literal) || "''");
}

/** One word in which the host expands `~`, `~user` and the `$VARIABLES` that are set, as Ansible does, and nothing else. */
export function expanded(text: string): Script {
  return expand(text, quote);
}

/** As `expanded`, and `*`, `?` and `[a-z]` match file names. */
export function globbed(text: string): Script {
  return expand(text, (part) => splice(part, WILDCARD, (wildcard) => wildcard, quote));
}
