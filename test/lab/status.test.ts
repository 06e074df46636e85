import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { splitWords } from '../../runner/connection/words.ts';
import { shippedPath } from '../../runner/source/shipped.ts';
import { TestCluster } from './support/cluster.ts';
import { expectStatus } from './support/expectations.ts';

// Each fault is planted, found, and mended by the command that was printed. The tests run in order.

const TOKEN = 'marked-token-5e1b7d';
const ajv = new Ajv({ allowUnionTypes: true });
const fitsSchema = ajv.compile(JSON.parse(readFileSync(shippedPath('schemas/status.json'), 'utf8')));

let cluster;

beforeAll(async () => {
  const hosts = { s1: { k3s_control_node: true }, s2: { k3s_control_node: true }, w1: {} };
  cluster = await TestCluster.start(hosts, { ansible_user: 'ops', k3s_control_token: TOKEN });
});
afterAll(() => cluster?.stop());

async function status(code) {
  const result = expectStatus(await cluster.type(['status', '-i', 'inventory.yml', '--json']), code);
  expect(result.output).not.toContain(TOKEN);
  const json = JSON.parse(result.stdout);
  expect(fitsSchema(json), ajv.errorsText(fitsSchema.errors)).toBe(true);
  return { ...json, found: json.findings.map(({ kind, hosts }) => `${kind} ${hosts}`.trim()) };
}

async function follow({ command, runOn }) {
  if (runOn) await cluster.sh(runOn, command);
  else expectStatus(await cluster.type(splitWords(command).slice(1)), 0);
}

test('where there is no cluster, it names the command that installs one', async () => {
  const { found, findings } = await status(2);
  expect(found).toEqual(['no-cluster']);
  await follow(findings[0]);
});

test('a healthy cluster is shown as etcd and Kubernetes know it, and nothing is written', async () => {
  const before = await cluster.fingerprint();
  const { found, hosts, etcd } = await status(0);
  const { stdout } = expectStatus(await cluster.type(['status', '-i', 'inventory.yml', '--limit', 'w1']), 0);
  expect(await cluster.fingerprint()).toEqual(before);

  expect(found).toEqual([]);
  const [, id, version, , leads] = (await cluster.etcdctl('s1', 'endpoint status')).split(', ');
  expect(hosts[0]).toMatchObject({ primary: true, member: { id, leader: leads === 'true' } });
  expect(etcd).toMatchObject({ version, voters: 2, voting: 2, failuresTolerated: 0 });
  expect(stdout).toMatch(/^s1 +primary +member +active +Ready +(leader|voter) +v\S+ +no +36\dd$/m);
  expect(stdout).toMatch(/^w1 +agent +member +active +Ready +- +v\S+ +no +36\dd$/m);
  expect(stdout.split('\n').filter((line) => line.length > 80)).toEqual([]);
});

test('faults in the units and drop-ins are found together, and mended', async () => {
  const { configDir, program } = cluster;
  const dropIn = `${configDir}/config.yaml.d/zz-baton-join.yaml`;
  await cluster.sh('s1', `sed -i '/^server:/d' ${dropIn}`);
  await cluster.sh('s2', `echo 'cluster-init: true' >>${dropIn}`);
  await cluster.sh(
    'w1',
    `printf '[Service]\\nExecStart=/bin/true\\n[Install]\\nWantedBy=multi-user.target\\n' >/etc/systemd/system/${program}-agent.service
    systemctl --quiet enable ${program}-agent
    echo 'node-label: [a=b]' >${configDir}/config.yaml; systemctl daemon-reload; systemctl stop ${program}`,
  );
  const { found, findings } = await status(2);
  expect(found).toEqual(['stray-unit w1', 'stopped w1', 'two-primaries s1,s2', 'join-address s1', 'drift w1']);
  for (const finding of findings) await follow(finding);
  expect((await status(0)).found).toEqual([]);
});

test('with etcd and the API down, it says who is left and how to start the rest', async () => {
  await cluster.sh('s2', `systemctl stop ${cluster.program}`);
  const { found, findings, api, etcd } = await status(2);
  expect(found).toEqual(expect.arrayContaining(['no-quorum s1,s2', 'stopped s2']));
  expect({ api, voting: etcd.voting }).toEqual({ api: false, voting: 0 });
  await follow(findings[0]);
  expect((await status(0)).found).toEqual([]);
});

test('a dead agent is unreachable, and a stranger once it is out of the inventory', async () => {
  await cluster.lab.hosts.w1.powerOff();
  const { stdout } = expectStatus(await cluster.type(['status', '-i', 'inventory.yml', '-T', '2']), 2);
  expect(stdout).toMatch(/^w1 +agent +unknown /m);
  expect(stdout).toMatch(/^ +baton run playbooks\/shrink.yml .* --limit w1 -e k3s_dead=w1$/m);

  delete cluster.hosts.w1;
  expect((await status(0)).hosts[2]).toMatchObject({ name: 'w1', state: 'stranger' });
});
