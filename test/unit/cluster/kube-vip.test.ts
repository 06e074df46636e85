import { expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { setupPaths } from '../../../runner/cluster/distributions/paths.ts';
import { distributions } from '../../../runner/cluster/distributions/table.ts';
import { pointersOf } from '../../../runner/cluster/plan/pointers.ts';
import { kubeVipManifest } from '../../../runner/modules/cluster/context/kube-vip.ts';

test('the settings reach kube-vip as text, with the prefix of the address family', () => {
  const { content } = kubeVipManifest({ address: 'fd00:7::200', port: 7443, device: 'no', image: 'mirror.test/vip:1' });
  const [container] = parseAllDocuments(content.text).at(-1).toJS().spec.template.spec.containers;
  expect(container.image).toBe('mirror.test/vip:1');
  expect(Object.fromEntries(container.env.map(({ name, value }) => [name, value]))).toMatchObject({
    address: 'fd00:7::200',
    port: '7443',
    vip_subnet: '128',
    vip_interface: 'no',
  });
});

test.each([undefined, 'api.example.test'])('%s is no address to announce', (address) => {
  expect(() => kubeVipManifest({ address, port: 6443 })).toThrow(/needs an IP address/);
});

test.each([
  { when: 'the server is yet to get kube-vip', ca: 'ca', files: '', through: '192.0.2.1' },
  { when: 'the server has it', ca: 'ca', files: '/manifests/baton-kube-vip.yaml\n', through: '192.0.2.200' },
  { when: 'the cluster is being founded with it', ca: undefined, files: '', through: '192.0.2.200' },
])('an agent joins through $through when $when', ({ ca, files, through }) => {
  const distribution = distributions.k3s;
  const settings = { serverConfig: {}, agentConfig: {}, sshAddress: '' };
  const texts = new Map([[setupPaths(distribution).fileList, files]]);
  const facts = { data: { ca }, texts, config: {}, pointer: {}, files: {} };
  const server = { name: 'a', address: '192.0.2.1', role: 'server', state: 'member', healthy: true, settings, facts };
  const agent = { name: 'w', role: 'agent', wantedRole: 'agent', state: 'empty', settings };
  const intent = { joining: [agent], leaving: [], renewing: [], keeping: [] };
  const request = { settings: { distribution, kubeVip: true, registrationAddress: '192.0.2.200' }, files: new Map() };
  const { joining } = pointersOf({ hosts: [server, agent], members: [] }, intent, { primary: server }, request);
  expect(joining.get('w').server).toBe(`https://${through}:6443`);
});
