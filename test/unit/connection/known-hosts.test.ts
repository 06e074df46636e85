import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import ssh2 from 'ssh2';
import { expect, onTestFinished, test } from 'vitest';
import { findKeys, formatEntry, judge, knownTypesFirst } from '../../../runner/connection/ssh/known-hosts.ts';

const makeKey = (type, options) => ssh2.utils.generateKeyPairSync(type, options).public.trim();
const [mine, other, ecdsa] = [makeKey('ed25519'), makeKey('ed25519'), makeKey('ecdsa', { bits: 256 })];
const blob = Buffer.from(mine.split(' ')[1], 'base64');

test.each([
  { when: 'the file is empty', text: '', kind: 'unknown' },
  { when: 'it is one of several names', text: `a,WEB1,b ${mine} comment`, kind: 'known' },
  { when: 'the file has a BOM and CRLF', text: `\uFEFFweb1 ${mine}\r\n`, kind: 'known' },
  { when: 'its line is a comment', text: `#x,web1 ${mine}`, kind: 'unknown' },
  { when: 'broken lines come first', text: `web1\n|1|\n|1|a|b c d\n( a b\nweb1 ${mine}`, kind: 'known' },
  { when: 'a pattern matches', text: `w*b? ${mine}`, kind: 'known' },
  { when: 'only a dot would match', text: `w.b* ${mine}`, kind: 'unknown' },
  { when: 'a pattern excludes it', text: `web*,!web1 ${mine}`, kind: 'unknown' },
  { when: 'the line is for another port', text: `[web1]:2222 ${mine}`, kind: 'unknown' },
  { when: 'a pattern has its port', name: '[web1]:2222', text: `[web*]:2222 ${mine}`, kind: 'known' },
  { when: 'an old key is listed too', text: `web1 ${other}\nweb1 ${mine}`, kind: 'known' },
  { when: 'another key is listed', text: `web1 ${ecdsa}\nweb1 ${other}`, kind: 'changed', line: 2 },
  { when: 'only another type is listed', text: `web1 ${ecdsa}`, kind: 'changed', line: 1 },
  { when: 'it is listed and revoked', text: `web1 ${mine}\n@revoked * ${mine}`, kind: 'revoked', line: 2 },
  { when: 'another key is revoked', text: `@revoked * ${other}`, kind: 'unknown' },
  { when: 'it is listed as an authority', text: `@cert-authority * ${mine}`, kind: 'unknown' },
])('a key is $kind when $when', ({ name = 'web1', text, kind, line }) => {
  const verdict = judge(findKeys('known_hosts', text, name), blob);
  expect([verdict.kind, verdict.entry?.line]).toEqual([kind, line]);
});

test('hashed entries pass between ssh-keygen and Baton', () => {
  const dir = mkdtempSync(join(tmpdir(), 'known-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const file = join(dir, 'known_hosts');
  writeFileSync(file, `theirs ${mine}\n${formatEntry('[ours]:2222', blob, true)}`);
  execFileSync('ssh-keygen', ['-H', '-f', file], { stdio: 'pipe' });
  const text = readFileSync(file, 'utf8');
  expect(text).not.toMatch(/theirs|ours/);
  expect(findKeys(file, text, 'theirs').map(({ line }) => line)).toEqual([1]);
  expect(`${execFileSync('ssh-keygen', ['-F', '[ours]:2222', '-f', file])}`).toContain(mine);
});

test('the types that a host is known by are asked for first', () => {
  const entries = findKeys('known_hosts', 'web1 ssh-rsa AAAA\n@revoked * ssh-ed25519 AAAA', 'web1');
  const ordered = knownTypesFirst(['ssh-ed25519', 'rsa-sha2-512', 'rsa-sha2-256'], entries);
  expect(ordered).toEqual(['rsa-sha2-512', 'rsa-sha2-256', 'ssh-ed25519']);
});
