import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { eventually, TestCluster } from './support/cluster.ts';
import {
  expectNothingRunning,
  expectRefusal,
  expectStatus,
  rehearseAndRun,
  watchIdentity,
  withoutRestartOf,
} from './support/expectations.ts';
import { run } from './support/run.ts';

// One cluster on OpenRC and BusyBox lives through this file, so the tests run in order.

const SITE = 'playbooks/site.yml';
const PODS = '/api/v1/namespaces/default/pods';
const AWKWARD = `it's "$(touch /ran)" \`touch /ran\` \\ 100%`;

let cluster;
let expectCluster;
let service;

beforeAll(async () => {
  const hosts = { tick: { k3s_control_node: true }, trick: { k3s_control_node: true }, w1: {} };
  cluster = await TestCluster.start(hosts, { ansible_user: 'ops', k3s_etcd_datastore: true }, {}, undefined, 'openrc');
  service = cluster.program;
});
afterAll(() => cluster?.stop());

test("the hosts have BusyBox's tools and no systemd", async () => {
  const script = `command -v systemctl journalctl; for tool in sh stat grep date tar ip timeout; do readlink -f "$(which $tool)"; done | uniq`;
  expect(await cluster.sh('tick', script)).toBe('/usr/bin/busybox');
});

test('a service whose command cannot be told, and a variable that needs systemd, are refused', async () => {
  const foreign = `/etc/init.d/${service}-agent`;
  await cluster.sh('w1', `printf '#!/sbin/openrc-run\\ncommand=/usr/bin/${service}\\n' >${foreign}`);
  await expectRefusal(cluster, SITE, new RegExp(`w1 has a unit that Baton cannot adopt: ${foreign}`));
  await cluster.sh('w1', `rm ${foreign}`);

  const before = await cluster.fingerprint();
  const { status, output } = await cluster.run(`${SITE} -e k3s_service_cpu_limit=50%`);
  expect(output).toMatch(/runs OpenRC, and only systemd can honour k3s_service_cpu_limit/);
  expect(status).not.toBe(0);
  expect(await cluster.fingerprint()).toEqual(before);
});

test('two servers and an agent are installed, and are healthy', async () => {
  await rehearseAndRun(cluster, SITE);
  expectCluster = await watchIdentity(cluster, 'tick');
  await expectCluster(['tick', 'trick'], ['w1']);
  expect(expectStatus(await cluster.run('playbooks/status.yml'), 0).stdout).toMatch(/\bhealthy/i);
  expect(await cluster.sh('w1', 'rc-status default')).toMatch(new RegExp(`${service} .*started`));
  expect(await cluster.sh('w1', `cat /etc/logrotate.d/${service}`)).toContain(`/var/log/${service}.log`);
});

test("a change restarts that host alone, and the user's text arrives as it is", async () => {
  await cluster.sh('w1', `echo FROM_FILE=yes >"/etc/it's; a file"`);
  cluster.hosts.w1 = { k3s_service_env_vars: { NOTE: AWKWARD }, k3s_service_env_file: "/etc/it's; a file" };
  await withoutRestartOf(cluster, ['tick', 'trick'], async () => expectStatus(await cluster.run(SITE), 0));
  const environment = await cluster.sh('w1', `test ! -e /ran && tr '\\0' '\\n' </proc/${cluster.mainPid}/environ`);
  expect(environment.split('\n')).toEqual(expect.arrayContaining([`NOTE=${AWKWARD}`, 'FROM_FILE=yes']));
});

test('a config that k3s rejects fails with its log line, and is put back', async () => {
  const flags = `--limit w1 -e k3s_extra_keys=no-such-flag -e '{"k3s_agent": {"no-such-flag": 1}}'`;
  expect(expectStatus(await cluster.run(`${SITE} ${flags}`), 2).output).toMatch(/k3s_agent is wrong.*no-such-flag/s);
  expect(await cluster.sh('w1', `cat ${cluster.configDir}/config.yaml`)).not.toContain('no-such-flag');
});

test('the primary is refused until it is handed off, and then leaves', async () => {
  const shrink = 'playbooks/shrink.yml --limit tick';
  await withoutRestartOf(cluster, ['trick', 'w1'], async () => {
    expectStatus(await cluster.follow(await expectRefusal(cluster, shrink, /tick is the primary/)), 0);
    expectStatus(await cluster.run(shrink), 0);
  });
  await expectCluster(['trick'], ['w1']);
  await expectNothingRunning(cluster, 'tick');
});

test('it is added again, and a backup is made', async () => {
  expectStatus(await cluster.run('playbooks/extend.yml --limit tick'), 0);
  await expectCluster(['tick', 'trick'], ['w1']);
  const archive = join(cluster.lab.dir, 'backup.tar');
  expectStatus(await cluster.run(`playbooks/backup.yml -e k3s_backup=${archive}`), 0);
  expect((await run(['tar', '-tf', archive])).stdout.split('\n')).toEqual(
    expect.arrayContaining(['datastore', 'keys.tar']),
  );
});

test('a server that is removed from etcd is not respawned', async () => {
  await cluster.makeLeader('trick', ['tick', 'trick']);
  const [id] = (await cluster.etcdctl('tick', 'endpoint status')).split(', ').slice(1);
  await eventually('etcd to remove it', () => cluster.etcdctl('trick', `member remove ${id}`));
  await eventually('the tombstone', () => cluster.sh('tick', `ls ${cluster.dataDir}/server/db/etcd/tombstone`));
  // By itself, it exits only if it held a leader's lock.
  await cluster.lab.hosts.tick.exec(`kill -9 ${cluster.mainPid}`);
  await eventually('the guard', () => cluster.sh('tick', `grep 'Run Baton to add it again' /var/log/${service}.log`));
  expect(await cluster.sh('tick', `ls ${cluster.dataDir}/server/db/etcd`)).toContain('tombstone');
  expect(await cluster.members('trick')).toEqual(['trick']);
});

test('uninstalling leaves nothing running, not even a pod or a service that has lost its supervisor', async () => {
  const containers = [{ name: 'main', image: 'lab.test/busybox:1', imagePullPolicy: 'Never' }];
  await cluster.create(PODS, { metadata: { name: 'pod' }, spec: { nodeName: 'w1', containers } });
  await eventually('the pod to run', async () => (await cluster.get(`${PODS}/pod`)).status.phase === 'Running');
  await cluster.sh('w1', `kill -9 $(cat /run/supervise-${service}.pid)`);

  expectStatus(await cluster.run('playbooks/uninstall.yml -e k3s_confirm=destroy'), 0);
  for (const name of Object.keys(cluster.hosts)) await expectNothingRunning(cluster, name);
});
