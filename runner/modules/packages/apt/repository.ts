import { posix } from 'node:path';
import { sh } from '../../../connection/script.ts';
import { TaskError } from '../../../source/errors.ts';
import { type EditedFile, probeEdit } from '../../files/edit.ts';
import type { Mode } from '../../files/mode.ts';
import { readFile } from '../../files/read.ts';
import type { FileState } from '../../files/write.ts';
import type { ActingModule, TaskContext } from '../../module.ts';
import { download } from '../download.ts';
import type { Key } from '../keys/openpgp.ts';
import { keyFromServer } from '../keys/sources.ts';
import { query } from '../manager.ts';
import { type Operation, operate } from '../operation.ts';
import { keepPasswords } from '../passwords.ts';
import { saveEdit, saveSteps } from '../settings-file.ts';
import { type RefreshOptions, refresh } from './apt-get.ts';
import { editSources, fileNameFor, holds, parseRepo } from './source-lines.ts';

interface Args extends RefreshOptions {
  repo: string;
  state: 'present' | 'absent';
  filename?: string;
  codename?: string;
  mode?: Mode;
  update_cache: boolean;
  validate_certs: boolean;
}

interface State {
  source: string;
  /** The lists that change. */
  files: EditedFile[];
  signer?: { key: Key; file: FileState };
}

const PPA = /^ppa:([\w.+-]+)(?:\/([\w.+-]+))?$/;
const FOLDER = '/etc/apt/sources.list.d';

const LISTS = sh`(. /etc/os-release; printf %s "\${UBUNTU_CODENAME:-$VERSION_CODENAME}"); printf '\0lines\0'
grep -aHs deb /dev/null /etc/apt/sources.list ${FOLDER}/*.list`;

async function signerOf(owner: string, name: string, { validate_certs }: Args, task: TaskContext) {
  const page = await download(`https://api.launchpad.net/1.0/~${owner}/+archive/${name}`, task, validate_certs);
  const id = /"signing_key_fingerprint":\s*"(\w+)"/.exec(page.toString())?.[1];
  if (!id) throw new TaskError(`Launchpad names no signing key for ppa:${owner}/${name}.`);
  const key = await keyFromServer('hkps://keyserver.ubuntu.com', id, task, validate_certs);
  return { key, file: await readFile(task.shell, `/etc/apt/trusted.gpg.d/${owner}-ubuntu-${name}.gpg`) };
}

export const aptRepository: ActingModule<Args, State, Operation> = {
  async probe(args, task) {
    keepPasswords(args.repo, task);
    const [ppa, owner, name = 'ppa'] = PPA.exec(args.repo) ?? [];
    const given = ppa ? undefined : parseRepo(args.repo);
    const { head, printed } = await query(LISTS, task);
    const codename = args.codename || head;
    const source = given ?? parseRepo(`deb https://ppa.launchpadcontent.net/${owner}/${name}/ubuntu ${codename} main`);
    const lines = Array.from(printed.lines?.matchAll(/^(.*?\.list):(.*)$/gm) ?? []);
    const holders = (isEnabled: boolean) =>
      lines.filter(([, , line = '']) => holds(line, source, isEnabled)).map(([, path = '']) => path);
    const isNew = args.state === 'present' && holders(true).length === 0;
    const own = posix.resolve(FOLDER, `${args.filename || fileNameFor(ppa ? `${ppa}_${codename}` : source)}.list`);
    const paths = args.state === 'absent' ? [...new Set(holders(true))] : isNew ? [holders(false)[0] ?? own] : [];
    const files = await Promise.all(paths.map((path) => probeEdit(task.shell, path)));
    for (const { text } of files) keepPasswords(text, task);
    return { source, files, ...(owner && isNew && !task.check && { signer: await signerOf(owner, name, args, task) }) };
  },

  decide(args, { source, files, signer }) {
    const { repo, state } = args;
    const edits = files.map((file) => ({
      file,
      text: editSources(file.text, source, state === 'present'),
    }));
    const result = {
      repo,
      state,
      sources_added: edits.filter(({ file }) => !file.bytes?.length).map(({ file }) => file.path),
      sources_removed: edits.filter(({ text }) => !text).map(({ file }) => file.path),
    };
    const steps: Operation[] = [
      ...(signer ? saveSteps(signer.file, signer.key.bytes, { mode: '0644' }) : []),
      ...edits.flatMap(({ file, text }) =>
        saveEdit(file, text, { mode: args.mode ?? (file.inode ? undefined : '0644') }),
      ),
    ];
    if (steps.length === 0 || !args.update_cache) return { steps, result };
    // A source that does not work would break every later use of apt, and the next run would call it done.
    const undo = [...files, ...(signer ? [signer.file] : [])].flatMap((file) =>
      file.bytes
        ? saveSteps({ ...file, bytes: undefined }, file.bytes)
        : { summary: 'undo', script: sh`rm -f -- ${file.path}` },
    );
    return { steps: [...steps, { ...refresh(args), undo }], result };
  },

  apply: operate,
};
