import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { armour, parseKeys } from '../../../runner/modules/packages/keys/openpgp.ts';
import { compareVersion } from '../../../runner/modules/packages/rpm/versions.ts';
import { schemaOf } from '../../../runner/source/schema.ts';
import { localHost } from './harness.ts';

const { run, write, at, shellWith } = localHost();
const KEY = readFileSync(new URL('../../conformance/cases/packages/host/first.asc', import.meta.url));

/** Runs a module where these scripts stand in for the manager's programs. */
function runWith(programs, module, args, more = {}) {
  for (const [name, script] of Object.entries(programs)) write(`bin/${name}`, `#!/bin/sh\n${script}\n`, 0o755);
  return run(module, args, { shell: shellWith([`PATH=${at('bin')}:/usr/bin:/bin`]), ...more });
}

const NEVER = 'echo The solver was started. >&2; exit 1';
const DPKG = { 'dpkg-query': String.raw`printf 'a\t1.2-3\tamd64\tmisc\tinstalled\n'`, 'apt-get': NEVER };
const RPM = { rpm: String.raw`printf 'a\t1.2\t3\t(none)\tx86_64\n'` };

test.each([
  ['apt', { name: 'a,a:amd64,a=1.2*' }, { ...DPKG, 'apt-cache': NEVER }],
  [
    'apt',
    { name: 'a', state: 'latest' },
    { ...DPKG, 'apt-cache': "echo 'a:\n  Installed: 1.2-3\n  Candidate: 1.2-3'" },
  ],
  ['apt', { name: 'b', state: 'absent' }, DPKG],
  ['dnf', { name: 'a,a.x86_64,a-1.2,a-0:1.2-3.x86_64,a > 1.1,a-1.1' }, { ...RPM, dnf: NEVER }],
  ['dnf', { name: 'a', state: 'latest' }, { ...RPM, dnf: `[ "$1" = check-update ] || { ${NEVER}; }` }],
  ['zypper', { name: 'a=1.2' }, { ...RPM, zypper: NEVER }],
  ['pacman', { name: 'core/a' }, { pacman: 'case $1 in -Q) echo a 1-1;; *) exit 1;; esac' }],
  ['package', { name: 'a', use: 'zypper', allow_downgrade: true, enablerepo: '' }, { ...RPM, zypper: NEVER }],
])('a converged %s %j makes one request and changes nothing', async (module, args, programs) => {
  const shell = shellWith([`PATH=${at('bin')}:/usr/bin:/bin`]);
  let requests = 0;
  const counted = { run: (request) => ++requests && shell.run(request) };
  const { did, failure } = await runWith(programs, module, args, { shell: counted });
  expect({ did, failure, requests }).toEqual({ did: [], failure: undefined, requests: 1 });
});

test('apk adds a dependency to the wanted packages, and tells what it would upgrade', async () => {
  write('world', 'app\none=1.0-r0\n');
  const apk = `case $* in
*--simulate*--upgrade*) echo '(1/1) Upgrading app (1-r0 -> 2-r0)';;
*version*) echo 'app-1-r0   < 2-r0';; esac`;
  const steps = async (args) =>
    (await runWith({ apk }, 'apk', { ...args, world: at('world') }, { check: true, diff: true })).steps;
  expect(await steps({ name: 'app,one,one=1.0-r0' })).toEqual([]);
  expect(await steps({ name: 'app,lib' })).toEqual([{ summary: 'install lib' }]);
  expect(await steps({ name: 'app,one', state: 'latest' })).toMatchObject([
    { summary: 'install app', diff: { before: 'app 1-r0\n', after: 'app 2-r0\n' } },
  ]);
});

test.each(['-y', 'curl-', '~i', 'a b', 'a;b'])('apt does not take %j for a package', async (name) => {
  await expect(runWith(DPKG, 'apt', { name })).rejects.toThrow('not the name');
});

test('package takes every option of every manager', () => {
  const optionsOf = (module) =>
    Object.entries(schemaOf(`modules/${module}`).properties).flatMap(([name, option]) => [
      name,
      ...(option['x-aliases'] ?? []),
    ]);
  const all = ['apt', 'dnf', 'zypper', 'apk', 'pacman'].flatMap(optionsOf);
  expect(new Set(optionsOf('package'))).toEqual(new Set([...all, 'use']));
});

test.each([
  ['1.10', '1.9', 1],
  ['1.01', '1.1', 0],
  ['1.0~rc1', '1.0', -1],
  ['1.0^git1', '1.0', 1],
  ['1.0^git1', '1.0.1', -1],
  ['1.a', '1.1', -1],
  ['1', '1-2', -1],
  ['9', '1:1', -1],
])('to rpm, %s against %s is %i', (version, other, order) => {
  expect(Math.sign(compareVersion({ name: 'a', version, release: '1' }, other))).toBe(order);
});

test("a key has gpg's fingerprints and armour, however its lines end", () => {
  const keys = parseKeys(Buffer.from(`\uFEFF${KEY}`.replaceAll('\n', '\r\n')));
  expect(keys.map(({ fingerprints }) => fingerprints)).toEqual([
    ['4E51555FFF508C4498E79D870BF2BD1B25D805DD', 'CB7A9ED31F5CC1F2F2063D5E4BA65527C80F14A8'],
  ]);
  expect(armour(keys)).toBe(KEY.toString());
});

test('a damaged key is refused or read, without a crash', () => {
  const [{ bytes }] = parseKeys(KEY);
  const damaged = fc
    .tuple(fc.nat(bytes.length), fc.uint8Array())
    .map(([end, more]) => Buffer.concat([bytes.subarray(0, end), more]));
  fc.assert(
    fc.property(damaged, (given) => {
      const keys = parseKeys(given);
      return !keys || Buffer.concat(keys.map((key) => key.bytes)).equals(given);
    }),
    { seed: 1, numRuns: 500 },
  );
});

const SECRET_URL = 'https://me:hunter2@packages.test/a';

test.each([
  ['dnf', { name: `${SECRET_URL}.rpm` }],
  ['zypper', { name: 'a', extra_args: `--plus-repo ${SECRET_URL}` }],
  ['pacman', { name: `${SECRET_URL}.pkg.tar.zst` }],
  ['apk', { name: 'a', repository: SECRET_URL }],
  ['zypper_repository', { name: 'a', repo: SECRET_URL }],
  ['pip', { requirements: SECRET_URL }],
])('%s refuses a password that would be an argument', async (module, args) => {
  await expect(runWith({ python3: 'exit 0' }, module, args)).rejects.toThrow(/holds a password/);
});

test('pip gets the passwords of names and indexes, and none is among its arguments', async () => {
  const python3 = `[ "$3" = list ] || { echo "$*" >arguments; { cat; echo "$PIP_EXTRA_INDEX_URL"; } >hidden; }`;
  const extra_args = `--extra-index-url=${SECRET_URL} --pre --extra-index-url ${SECRET_URL}2`;
  await runWith({ python3 }, 'pip', { name: `${SECRET_URL}.whl`, extra_args });
  expect(readFileSync(at('arguments'), 'utf8')).toBe('-m pip install --pre --requirement /dev/stdin\n');
  expect(readFileSync(at('hidden'), 'utf8')).toBe(`${SECRET_URL}.whl\n${SECRET_URL} ${SECRET_URL}2\n`);
});
