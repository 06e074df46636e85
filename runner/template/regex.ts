import { InputError } from '../source/errors.ts';

const WORD = String.raw`\p{L}\p{N}_`;
const ESCAPE = String.raw`\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|0[0-7]{0,2}|[1-3][0-7]{2}|\d\d?|[^])`;
const CLASS = String.raw`\[\^?\]?(?:\\[^]|[^\]\\])*\]`;
const GROUP = String.raw`\(\?#[^)]*\)|\(\?P=\w+\)|\(\?P<`;
const TOKEN = new RegExp(String.raw`${ESCAPE}|${CLASS}|${GROUP}|\{(?:\d+|\d*,\d*)\}|[^]`, 'gu');
const CLASS_TOKEN = new RegExp(String.raw`${ESCAPE}|\]`, 'gu');

// Python's classes cover all of Unicode, where JavaScript's stop at ASCII.
const INSIDE_CLASS: Record<string, string> = { w: WORD, d: String.raw`\p{Nd}`, D: String.raw`\P{Nd}`, a: '\\x07' };
const OUTSIDE_CLASS: Record<string, string> = {
  ...INSIDE_CLASS,
  w: `[${WORD}]`,
  W: `[^${WORD}]`,
  b: `(?:(?<=[${WORD}])(?![${WORD}])|(?<![${WORD}])(?=[${WORD}]))`,
  B: `(?:(?<=[${WORD}])(?=[${WORD}])|(?<![${WORD}])(?![${WORD}]))`,
  A: '^',
  Z: '$',
};
const CONTROLS: Record<string, string> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
  '\\': '\\',
};

/** Compiles a pattern in Python's syntax. `flags` may hold Python's `i`, `m`, `s` and `x`, and JavaScript's `g` and `y`. */
export function pythonRegExp(pattern: string, flags = ''): RegExp {
  const inline = /^(?:\(\?[imsux]+\))+/.exec(pattern)?.[0] ?? '';
  const active = flags + inline;
  let source = '';
  let inComment = false;
  for (const [token] of pattern.slice(inline.length).matchAll(TOKEN)) {
    if (active.includes('x')) {
      inComment = inComment ? !token.includes('\n') : token === '#';
      if (inComment || /^\s$/.test(token)) continue;
    }
    source += translate(token, active);
  }
  try {
    return new RegExp(source, `u${[...'igy'].filter((flag) => active.includes(flag)).join('')}`);
  } catch (error) {
    const reason = (error as Error).message.split(': ').at(-1)?.toLowerCase();
    throw new InputError(`The regular expression ${pattern} is not valid: ${reason}.`, {
      remedy: "Use Python's syntax, without possessive quantifiers or atomic, conditional and (?i:...) groups.",
    });
  }
}

function translate(token: string, flags: string): string {
  // JavaScript's own `m` and `.` also take \r as the end of a line.
  if (token === '^') return flags.includes('m') ? '(?<=^|\\n)' : '^';
  if (token === '$') return flags.includes('m') ? '(?=\\n|$)' : '(?=\\n?$)';
  if (token === '.') return flags.includes('s') ? '[^]' : '[^\\n]';
  if (token === '{' || token === '}' || token === ']') return `\\${token}`;
  if (token.length === 1) return token;
  if (token.startsWith('\\')) return translateEscape(token, OUTSIDE_CLASS);
  if (token.startsWith('[')) {
    const body = token.slice(0, -1);
    return `${body.replace(CLASS_TOKEN, (part) => (part === ']' ? '\\]' : translateEscape(part, INSIDE_CLASS)))}]`;
  }
  if (token.startsWith('(?#')) return '';
  if (token.startsWith('(?P=')) return `\\k<${token.slice(4, -1)}>`;
  if (token === '(?P<') return '(?<';
  return token.replace('{,', '{0,');
}

function translateEscape(token: string, letters: Record<string, string>): string {
  const body = token.slice(1);
  const literal = (code: number | undefined) => `\\u{${code?.toString(16)}}`;
  if (/^(0|\d{3})/.test(body)) return literal(Number.parseInt(body, 8));
  if (/^U./.test(body)) return `\\u{${body.slice(1)}}`;
  return /^[a-zA-Z\d]/.test(body) ? (letters[body] ?? token) : literal(body.codePointAt(0));
}

/** Fills in a replacement in Python's syntax: `\1`, `\g<name>` and escapes such as `\n`. */
export function expandReplacement(template: string, match: RegExpMatchArray): string {
  const remedy = 'Name a group of the pattern, as in \\1 or \\g<name>, or double the backslash.';
  return template.replace(
    /\\(?:g<(\w+)>|(0[0-7]{0,2}|[1-3][0-7]{2})|(\d\d?)|(.))/gs,
    (whole, name, octal, digits, char) => {
      if (octal) return String.fromCharCode(Number.parseInt(octal, 8));
      if (char) {
        if (char in CONTROLS || !/[a-zA-Z]/.test(char)) return CONTROLS[char] ?? whole;
        throw new InputError(`The replacement holds the unknown escape ${whole}.`, { remedy });
      }
      const group: string = name ?? digits;
      const isNumber = /^\d+$/.test(group);
      if (isNumber ? Number(group) >= match.length : !(group in (match.groups ?? Object.create(null)))) {
        throw new InputError(`The replacement refers to ${whole}, but the pattern has no such group.`, { remedy });
      }
      return (isNumber ? match[Number(group)] : match.groups?.[group]) ?? '';
    },
  );
}
