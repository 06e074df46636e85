import { TaskError } from '../../../source/errors.ts';
import { readFile } from '../../files/read.ts';
import type { TaskContext } from '../../module.ts';
import { download, isUrl, shown } from '../download.ts';
import { hasId, type Key, requireKeys } from './openpgp.ts';

/** What is at a URL, or in a file on the host. */
export async function bytesAt(source: string, task: TaskContext, validate_certs: boolean) {
  const bytes = isUrl(source)
    ? await download(source, task, validate_certs)
    : (await readFile(task.shell, source)).bytes;
  if (!bytes) throw new TaskError(`There is no file ${source}.`);
  return bytes;
}

export async function keysAt(source: string, task: TaskContext, validate_certs: boolean) {
  return requireKeys(await bytesAt(source, task, validate_certs), shown(source));
}

/** A key server may answer with anything, so only the key that was asked for is kept. */
export async function keyFromServer(
  server: string,
  id: string,
  task: TaskContext,
  validate_certs: boolean,
): Promise<Key> {
  const [, scheme = 'hkp', host = '', port] = /^(?:(\w+):\/\/)?([^/]*?)(:\d+)?(?:\/.*)?$/.exec(server) ?? [];
  const origin = `${scheme.endsWith('s') ? 'https' : 'http'}://${host}${port ?? (scheme === 'hkp' ? ':11371' : '')}`;
  const keys = await keysAt(`${origin}/pks/lookup?op=get&options=mr&search=0x${id}`, task, validate_certs);
  const key = keys.find((each) => hasId(each, id));
  if (!key) throw new TaskError(`${server} did not send the key ${id}.`);
  return key;
}

/** In check mode an earlier task may be the one that provides the file, or curl. */
export async function unlessForeseen<T>(work: Promise<T>, { check }: TaskContext): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (check && error instanceof TaskError) return undefined;
    throw error;
  }
}
