import { posix } from 'node:path';
import { section } from '../../../cluster/remote/sections.ts';
import { lines, type Script, sh } from '../../../connection/script.ts';
import type { Shell } from '../../../connection/shell.ts';
import { decode, encode } from '../../../template/python/bytes.ts';
import { fetchScript, parseUrl, publicUrl } from '../../commands/download/request.ts';
import { editSteps } from '../../files/edit.ts';
import { readFile } from '../../files/read.ts';
import { behindLink } from '../../files/state.ts';
import type { FileState } from '../../files/write.ts';
import type { ShellModule } from '../../module.ts';
import { blocked, giveUp, runStep } from '../../steps.ts';
import { findUser } from '../accounts/database.ts';
import { inspect, inTurn } from '../programs.ts';
import { editKeys, type KeyEdit, wantedKeys } from './key-lines.ts';

interface Args extends KeyEdit {
  user: string;
  key: string;
  path?: string;
  manage_dir: boolean;
  follow: boolean;
  validate_certs: boolean;
}

const FETCH = { timeout: 10, use_proxy: true, force_basic_auth: false };
const FETCH_SECONDS = 120;
const READABLE_BY_ALL = 0o004;

async function keysOf({ key, validate_certs }: Args, shell: Shell): Promise<string> {
  if (!/^(?:https?|file):\/\//.test(key)) return key;
  const url = parseUrl(key);
  const script =
    url.protocol === 'file:'
      ? sh`cat -- ${key.slice('file://'.length)}`
      : fetchScript(url, { ...FETCH, validate_certs });
  return (
    await runStep(shell, { summary: `read ${publicUrl(url)}`, script, timeoutSeconds: FETCH_SECONDS })
  ).toString();
}

/** The shell knows the home of a user with a plain name, at no cost. For an unknown user, the `~` stays. */
async function homeOf(user: string, shell: Shell): Promise<string> {
  if (/^[A-Za-z_][\w.-]*$/.test(user)) return `~${user}`;
  const sections = await inspect(shell, [findUser(user), section('home', sh`printf %s "$home"`)]);
  return sections.get('home') || `~${user}`;
}

/** The user can point a link anywhere, and must not be handed what lies behind it. */
function prepareFolder({ user, manage_dir, follow }: Args, folder: string): Script {
  const isTrusted = sh`[ "$(stat -c %u ${folder})" = 0 ] || [ "$(stat -Lc %u ${folder})" = "$(id -u ${user})" ]`;
  const refusal = giveUp(`${folder} is a link to a folder that is not ${user}'s. If that is meant, set follow: true.`);
  return inTurn([
    !follow && sh`[ ! -L ${folder} ] || ${isTrusted} || ${refusal}`,
    manage_dir && sh`mkdir -p ${posix.dirname(folder)} && { [ -d ${folder} ] || mkdir -m 700 ${folder}; }`,
    manage_dir && sh`chown ${`${user}:`} ${folder} && chmod 700 ${folder}`,
  ]);
}

export const authorizedKey: ShellModule<Args, { keys: string; file: FileState }> = {
  async probe(args, { shell }) {
    const read = async () => readFile(shell, args.path ?? `${await homeOf(args.user, shell)}/.ssh/authorized_keys`);
    const [keys, file] = await Promise.all([keysOf(args, shell), read()]);
    return { keys, file };
  },

  decide(args, { keys, file: found }) {
    const file = args.follow ? behindLink(found) : found;
    const { user, path = null, key_options = null, comment = null } = args;
    const { inode, link } = file;
    const wanted = wantedKeys(keys, args);
    if (file.path.startsWith('~')) return { steps: [blocked(`edit the keys of ${user}`, `There is no user ${user}.`)] };
    const result = { ...args, path, key_options, comment, keyfile: file.path };
    const before = file.bytes ? decode(file.bytes) : '';
    const text = editKeys(before, wanted, args);
    if (text === before) return { steps: [], result };
    if (link && inode && inode.owner !== user && !(inode.mode & READABLE_BY_ALL))
      return {
        steps: [],
        failure: `${file.path} is a link to a file that ${user} may not read. If that is meant, set follow: true.`,
      };
    const edits = editSteps({ ...file, text: before, mark: '', codec: { decode, encode }, backupSuffix: '' }, text, {
      owner: `${user}:`,
      mode: '0600',
    });
    const prepare = prepareFolder(args, posix.dirname(found.path));
    return { steps: edits.map((step) => ({ ...step, script: lines([prepare, step.script]) })), result };
  },
};
