import { expect, test } from 'vitest';
import { distributions } from '../../../runner/cluster/distributions/table.ts';
import {
  mergeConfigs,
  parseConfig,
  renderConfig,
  wantedConfig,
  withoutSecrets,
} from '../../../runner/cluster/files/config.ts';
import { configFacts, passwordOf, renderJoinFile } from '../../../runner/cluster/files/join.ts';

const DROP_INS = '/etc/rancher/k3s/config.yaml.d';

test.each([
  { when: 'the last value wins, lists too', files: [{ a: [1, 2] }, { a: [3] }], merged: { a: [3] } },
  { when: 'a plus appends to a single value', files: [{ a: 1 }, { 'a+': [2] }], merged: { a: [1, 2] } },
  { when: 'a plain key resets what was appended', files: [{ 'a+': 1 }, { a: 2 }], merged: { a: 2 } },
])('config files merge so that $when', ({ files, merged }) => {
  expect(mergeConfigs(files)).toEqual(merged);
});

test.each([
  [0o644, '0644'],
  [644, '0644'],
  ['0640', '0640'],
])('the kubeconfig mode %j reaches k3s as %j', (written, passed) => {
  const host = { serverConfig: { 'write-kubeconfig-mode': written }, agentConfig: {} };
  expect(parseConfig(renderConfig(wantedConfig(host, 'server')), 'config')).toEqual({
    'write-kubeconfig-mode': passed,
  });
});

test("an agent gets none of a server's keys, and a server certifies the registration address", () => {
  const host = { serverConfig: { disable: ['traefik'], 'tls-san': 'a' }, agentConfig: { debug: true } };
  expect(wantedConfig(host, 'agent', 'vip')).toEqual({ debug: true });
  expect(wantedConfig(host, 'server', 'vip')).toEqual({ disable: ['traefik'], 'tls-san': ['a', 'vip'], debug: true });
});

test("text stays text in the config, and the keys' order does not matter", () => {
  const config = { 'node-label': ['a=b\ncluster-init: true'], 'node-name': 'no', debug: true };
  expect(parseConfig(renderConfig(config), 'config')).toEqual(config);
  expect(renderConfig({ a: 1, b: 2 })).toBe(renderConfig({ b: 2, a: 1 }));
});

test('a diff shows no secret', () => {
  const shown = withoutSecrets({ 'agent-token': 'x', 'etcd-s3-secret-key': 'x', 'etcd-s3-bucket': 'b' });
  expect(shown).toEqual({ 'agent-token': '********', 'etcd-s3-secret-key': '********', 'etcd-s3-bucket': 'b' });
});

test('the drop-in, as it is stored on hosts, is read whole', () => {
  const stored = `# Managed by Baton. A change here needs no restart.
# primary-since: 2027-01-02T10:00:00.000Z
# handed-off-by-member: 18446744073709551615
# fixed-address: true
cluster-init: true
server: https://192.0.2.1:6443
node-ip: 192.0.2.2
token-file: /etc/rancher/k3s/cluster-token
`;
  const { pointer } = configFacts(distributions.k3s, new Map([[`${DROP_INS}/zz-baton-join.yaml`, stored]]));
  expect(pointer).toEqual({
    server: 'https://192.0.2.1:6443',
    nodeIp: '192.0.2.2',
    fixed: true,
    agentToken: false,
    primary: { since: Date.UTC(2027, 0, 2, 10), from: '18446744073709551615' },
  });
  expect(renderJoinFile(pointer, distributions.k3s, {})).toBe(stored);
});

test("the drop-in overrules a user's cluster-init and server", () => {
  const texts = new Map([[`${DROP_INS}/mine.yaml`, 'cluster-init: true\nserver: https://gone:6443']]);
  texts.set(
    `${DROP_INS}/zz-baton-join.yaml`,
    renderJoinFile({}, distributions.k3s, configFacts(distributions.k3s, texts).userDropIns),
  );
  expect(configFacts(distributions.k3s, texts).pointer).toMatchObject({ server: undefined, primary: undefined });
});

test.each([`K10${'a'.repeat(64)}::server:pass:word\n`, 'pass:word'])(
  'the password of %j is what follows the user',
  (token) => {
    expect(passwordOf(token)).toBe('pass:word');
  },
);
