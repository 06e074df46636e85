import { lines, type Script, sh } from '../../connection/script.ts';
import { InputError } from '../../source/errors.ts';

/** What a file has beyond its owner and mode: the flags of chattr, and an SELinux context. */
export interface Labels {
  attributes?: string | undefined;
  seuser?: string | undefined;
  serole?: string | undefined;
  setype?: string | undefined;
  selevel?: string | undefined;
}

/** In the order of a context's fields, with their flags for chcon and their places for cut. */
const PARTS = [
  { option: 'seuser', flag: '-u', field: '1' },
  { option: 'serole', flag: '-r', field: '2' },
  { option: 'setype', flag: '-t', field: '3' },
  { option: 'selevel', flag: '-l', field: '4-' },
] as const;

/** Stands for the part that the host's policy gives to the path. */
const STANDARD = '_default';

/** Goes before a command that is to run only where SELinux is on. */
export const IF_SELINUX = sh`[ ! -e /sys/fs/selinux/enforce ] ||`;

const partsOf = (wanted: Labels) => PARTS.filter(({ option }) => wanted[option]);

export const hasLabels = (wanted: Labels) => !!wanted.attributes || partsOf(wanted).length > 0;

/** Prints a line for each different label of `$p`, or of all that is in it, as far as any is wanted. */
export function readLabels(wanted: Labels, recurse = false): Script {
  const parts = partsOf(wanted);
  const needsStandard = parts.some(({ option }) => wanted[option] === STANDARD);
  if (recurse && needsStandard) throw new InputError(`recurse cannot give each file its ${STANDARD} context.`);
  const each = (command: Script) =>
    recurse ? sh`(cd -- "$p" && find . ! -type l -exec ${command} {} +)` : sh`${command} "$p"`;
  return lines([
    !!wanted.attributes && sh`${each(sh`lsattr -d --`)} 2>/dev/null | sed 's/ .*//; s/^/flags /' | sort -u`,
    parts.length > 0 && sh`${IF_SELINUX} ${each(sh`stat -L -c 'context %C' --`)} 2>/dev/null | sort -u`,
    needsStandard && sh`${IF_SELINUX} echo "standard $(matchpathcon -n "$p")"`,
  ]);
}

function hasFlags(present: string, wanted: string): boolean {
  const letters = [...wanted.replace(/^[-+=]/, '')];
  if (wanted.startsWith('-')) return !letters.some((letter) => present.includes(letter));
  // The file system sets e for itself.
  const isExact = [...present].every((letter) => `-e${wanted}`.includes(letter));
  return letters.every((letter) => present.includes(letter)) && (wanted.startsWith('+') || isExact);
}

function fieldsOf(context: string): string[] {
  const [user = '', role = '', type = '', ...level] = context.split(':');
  return [user, role, type, level.join(':')];
}

/** Those that have to be set. `printed` is the output of `readLabels`. */
export function wrongLabels(printed: string, wanted: Labels): Labels {
  const listed = (kind: string) => Array.from(printed.matchAll(new RegExp(`^${kind} (.*)`, 'gm')), ([, it = '']) => it);
  const { attributes } = wanted;
  const flags = listed('flags');
  const wrong: Labels = {};
  // A file system without flags lists none.
  if (attributes && !(flags.length > 0 ? flags : ['']).every((each) => hasFlags(each, attributes))) {
    wrong.attributes = attributes;
  }
  const standard = fieldsOf(listed('standard')[0] ?? '');
  for (const [index, { option }] of PARTS.entries()) {
    const part = wanted[option] === STANDARD ? standard[index] : wanted[option];
    if (part && listed('context').some((context) => fieldsOf(context)[index] !== part)) wrong[option] = part;
  }
  return wrong;
}

/** `target` is one word. */
export function setLabels(target: Script, wanted: Labels, recurse = false): Script | undefined {
  if (!hasLabels(wanted)) return undefined;
  const { attributes } = wanted;
  const deep = recurse ? ['-R'] : [];
  const context = partsOf(wanted).map(({ option, flag, field }) =>
    wanted[option] === STANDARD
      ? sh`${flag} "$(matchpathcon -n ${target} | cut -d: -f${field})"`
      : sh`${flag} ${wanted[option] ?? ''}`,
  );
  return lines([
    context.length > 0 && sh`${IF_SELINUX} chcon -h ${deep} ${context} -- ${target} || exit`,
    // chattr takes every word that starts with a sign for more flags.
    !!attributes && sh`l=${target}; case $l in /*) ;; *) l=./$l;; esac`,
    !!attributes && sh`chattr ${deep} ${attributes.replace(/^(?![-+=])/, '=')} "$l" || exit`,
  ]);
}
