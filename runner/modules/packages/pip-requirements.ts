import { InputError } from '../../source/errors.ts';
import { fits } from './names.ts';

/** The name that a requirement starts with, in the one spelling that pip compares. */
export function projectOf(text: string): string {
  return text
    .trim()
    .replace(/[^\w.-].*/, '')
    .toLowerCase()
    .replace(/[-_.]+/g, '-');
}

export function requirementsOf({ name = [], version }: { name?: string[]; version?: string }): string[] {
  // "a>1,<2" was split at its comma, as any list is, and so was "a[b,c]".
  const names = name
    .join('\n')
    .replace(/\n(?=\s*[<>=!~]|[^[\n]*\])/g, ',')
    .split('\n')
    .filter((text) => text.trim());
  if (!version) return names;
  if (names.length !== 1)
    throw new InputError('version goes with one name.', { remedy: 'Write each as "NAME==VERSION".' });
  return [`${names[0]}${/^[<>=!~]/.test(version) ? '' : '=='}${version}`];
}

/** False too if only pip can tell: for `~=`, a pre-release, extras or a URL. */
export function isMet(text: string, version: string | undefined): boolean {
  const [isPlain, clauses = ''] = /^[\w.-]+([<>=!].*)?$/.exec(text.replaceAll(' ', '')) ?? [];

  if (!isPlain || version === undefined) return false;
  return clauses
    .split(',')
    .filter(Boolean)
    .every((clause) => {
      const [, operator = '', wanted = ''] = /^([<>=!]+)(.*)$/.exec(clause) ?? [];
      if (operator === '==' && fits(wanted, version)) return true;
      if (!/^[\d.]+$/.test(version + wanted) || !operator) return false;
      const [ours = '', theirs = ''] = [version, wanted].map((each) => each.replace(/(?:\.0+)+$/, ''));
      const relation = '<=>'.charAt(Math.sign(ours.localeCompare(theirs, 'en', { numeric: true })) + 1);
      return operator.includes(relation) !== operator.startsWith('!');
    });
}
