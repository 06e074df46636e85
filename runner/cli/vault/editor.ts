import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { splitWords } from '../../connection/words.ts';
import { effective } from '../../source/config/settings.ts';
import { InputError } from '../../source/errors.ts';
import { readBytes, reasonOf } from '../../source/text-file.ts';
import { MAX_MEGABYTES } from './files.ts';

/** Memory, where there is a folder for it, so that plain text reaches no disk. */
const scratchFolder = () => (!process.env.TMPDIR && existsSync('/dev/shm') ? '/dev/shm' : tmpdir());

/** The text as the user's editor leaves it. It lies in a private folder, which goes along with any swap file. */
export async function edited(plain: Buffer, file: string): Promise<Buffer> {
  const [editor = 'vi', ...words] = splitWords(effective('EDITOR') ?? '');
  const unchanged = { remedy: `${file} is as it was.` };
  const folder = mkdtempSync(join(scratchFolder(), 'baton-vault-'));
  const stop = new AbortController();
  // No signal may end Baton while the folder is there. Those from the keyboard are the editor's own business.
  const handlers = { SIGINT() {}, SIGQUIT() {}, SIGTERM: () => stop.abort(), SIGHUP: () => stop.abort() };
  for (const [signal, handler] of Object.entries(handlers)) process.on(signal, handler);
  try {
    const path = join(folder, basename(file));
    writeFileSync(path, plain, { mode: 0o600 });
    const child = spawn(editor, [...words, path], { stdio: 'inherit', signal: stop.signal });
    const [status] = await once(child, 'exit').catch((error) => {
      if (stop.signal.aborted) throw new InputError('Stopped while the editor was open.', unchanged);
      throw new InputError(`Cannot start the editor ${editor}: ${reasonOf(error)}.`, { remedy: 'Name one in EDITOR.' });
    });
    if (status !== 0) throw new InputError('The editor ended with an error.', unchanged);
    return readBytes(path, MAX_MEGABYTES.plain);
  } finally {
    rmSync(folder, { recursive: true, force: true });
    for (const [signal, handler] of Object.entries(handlers)) process.off(signal, handler);
  }
}
