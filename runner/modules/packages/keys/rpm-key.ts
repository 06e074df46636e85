import { lines, sh } from '../../../connection/script.ts';
import { InputError } from '../../../source/errors.ts';
import type { ShellModule } from '../../module.ts';
import { blocked } from '../../steps.ts';
import { shown } from '../download.ts';
import { findProgram, query } from '../manager.ts';
import { armour, type Key, parseKeyId } from './openpgp.ts';
import { keysAt, unlessForeseen } from './sources.ts';

interface Args {
  key: string;
  state: 'present' | 'absent';
  fingerprint?: string[];
  validate_certs: boolean;
}

interface State {
  /** The versions of rpm's gpg-pubkey entries: the end of a fingerprint, or since rpm 6 all of it. */
  imported: string[];
  keys: Key[] | undefined;
}

const IMPORTED = lines([findProgram({ programs: ['rpm'] }), sh`rpm -q gpg-pubkey --qf '%{VERSION}\n'`]);

export const rpmKey: ShellModule<Args, State> = {
  async probe({ key, validate_certs }, task) {
    const [{ head }, keys] = await Promise.all([
      query(IMPORTED, task),
      parseKeyId(key) ? undefined : unlessForeseen(keysAt(key, task, validate_certs), task),
    ]);
    return { imported: Array.from(head.match(/^[\da-f]{8,}$/gm) ?? []), keys };
  },

  decide({ key, state, fingerprint = [] }, { imported, keys }) {
    const given = parseKeyId(key);
    const verb = state === 'absent' ? 'remove' : 'import';
    if (!given && !keys) return { steps: [blocked(`${verb} the key ${shown(key)}`, 'It could not be read.')] };
    const entriesOf = (id = '') =>
      imported.filter((entry) => id.endsWith(entry.toUpperCase()) || entry.toUpperCase().endsWith(id));
    const describe = (ids: (string | undefined)[]) => {
      const text = ids.map((id) => `${id}\n`).join('');
      const diff = {
        path: "rpm's keys",
        before: state === 'absent' ? text : '',
        after: state === 'absent' ? '' : text,
      };
      return { summary: `${verb} the key ${ids.join(', ')}`, diff };
    };
    if (state === 'absent') {
      const entries = (keys?.map(({ fingerprints }) => fingerprints[0]) ?? [given]).flatMap(entriesOf);
      const script = sh`rpm --erase --allmatches ${entries.map((entry) => `gpg-pubkey-${entry}`)}`;
      return { steps: entries.length > 0 ? [{ ...describe(entries), script }] : [] };
    }
    if (!keys && entriesOf(given).length === 0) throw new InputError('To import a key, give its file or its URL.');
    const expected = fingerprint.filter(Boolean).map(parseKeyId);
    // A key that travels with the expected one is not vouched for by it.
    const vouched = (keys ?? []).filter(
      ({ fingerprints }) => expected.length === 0 || expected.includes(fingerprints[0]),
    );
    if (keys && vouched.length === 0)
      return {
        steps: [],
        failure: `The fingerprint of ${shown(key)} is ${keys[0]?.fingerprints[0]}, so it was not imported.`,
      };
    const missing = vouched.filter(({ fingerprints }) => entriesOf(fingerprints[0]).length === 0);
    const script = sh`t=$(mktemp) || exit; trap 'rm -f "$t"' EXIT; cat >"$t" && rpm --import "$t"`;
    const stdin = missing.map((each) => armour([each])).join('');
    return {
      steps:
        missing.length > 0 ? [{ ...describe(missing.map(({ fingerprints }) => fingerprints[0])), script, stdin }] : [],
    };
  },
};
