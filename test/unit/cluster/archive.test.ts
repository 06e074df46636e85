import { mkdtemp, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { partsIn, readArchive, writeArchive } from '../../../runner/cluster/backup/archive.ts';

const INFO = {
  created: 'then',
  distribution: 'k3s',
  version: 'v1.34.3+k3s1',
  datastore: 'etcd',
  zipped: false,
  ca: 'ca',
  token: 'the-token',
  config: {},
  nodes: ['a'],
};

let root;
const folder = () => mkdtemp(join(root, 'part-'));

beforeEach(async () => {
  root = await mkdtemp(join(tmpdir(), 'archive-'));
});
afterEach(() => rm(root, { recursive: true }));

async function written(data = 'the-snapshot') {
  const source = await folder();
  await writeFile(partsIn(source).datastore, data);
  await writeFile(partsIn(source)['keys.tar'], 'the-keys');
  await writeArchive(join(root, 'backup'), source, INFO);
  return join(root, 'backup');
}

test('an archive is private, comes back whole, and keeps the one before it', async () => {
  await written('older');
  const path = await written();
  expect((await stat(path)).mode & 0o777).toBe(0o600);
  const { files, ...info } = await readArchive(path, await folder());
  expect([info, await readFile(files.datastore, 'utf8')]).toEqual([INFO, 'the-snapshot']);
  expect(await readFile((await readArchive(`${path}.previous`, await folder())).files.datastore, 'utf8')).toBe('older');
});

test('an archive of format 1, as it was first released, opens', async () => {
  const { files, ...info } = await readArchive(
    new URL('../../cases/backups/format-1.backup', import.meta.url).pathname,
    await folder(),
  );
  expect([info, await readFile(files.datastore, 'utf8')]).toEqual([INFO, 'the-snapshot']);
});

const edit = (from, to) => (bytes) =>
  gzipSync(Buffer.from(gunzipSync(bytes).toString('latin1').replace(from, to), 'latin1'));

test.each([
  { damage: 'is cut short', change: (bytes) => bytes.subarray(0, 300), message: /cannot be used/ },
  { damage: 'is empty', change: () => '', message: /cannot be used/ },
  { damage: 'is some other file', change: () => 'hello\n'.repeat(500), message: /cannot be used/ },
  { damage: 'has a changed snapshot', change: edit('the-snapshot', 'the-snapshoT'), message: /datastore is damaged/ },
  { damage: 'has a changed token', change: edit('the-token', 'the-tokeN'), message: /manifest is damaged/ },
])('an archive that $damage is refused', async ({ change, message }) => {
  const path = await written();
  await writeFile(path, change(await readFile(path)));
  await expect(readArchive(path, await folder())).rejects.toThrow(message);
});
