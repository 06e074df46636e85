import { expect } from 'vitest';
import type { TestCluster } from './cluster.ts';
import type { Result } from './run.ts';
import { WRITTEN, whileWriting } from './writer.ts';

const CONFIG_MAPS = '/api/v1/namespaces/kube-system/configmaps';

/** Each step with its host. Hosts that work side by side report in any order, so each host's steps are kept apart. */
export function stepsIn({ stdout }: Result): Record<string, string[]> {
  const steps = {};
  let host = '';
  for (const line of stdout.split('\n')) {
    host = /^(?:ok|changed): \[(\S+?)\]/.exec(line)?.[1] ?? host;
    if (/^ {4}- \S/.test(line)) steps[host] = [...(steps[host] ?? []), line.slice(6)];
  }
  return steps;
}

export function expectStatus(result: Result, status: number): Result {
  expect(result.status, result.output).toBe(status);
  return result;
}

export function expectNoChange(result: Result) {
  expectStatus(result, 0);
  expect(result.stdout, result.output).toMatch(/changed=0/);
  expect(result.stdout, result.output).not.toMatch(/changed=[1-9]/);
}

/** Runs an operation as a check and for real. The check must write nothing and list the real steps. */
export async function rehearseAndRunOnce(cluster: TestCluster, line: string): Promise<Result> {
  const before = await cluster.fingerprint();
  const downloads = () => cluster.releases.requests.filter((path) => path.includes('/download/')).length;
  const downloaded = downloads();
  const rehearsal = expectStatus(await cluster.run(`${line} --check --diff`), 0);
  expect(await cluster.fingerprint()).toEqual(before);
  expect(downloads()).toBe(downloaded);

  const real = expectStatus(await cluster.run(line), 0);
  expect(stepsIn(real)).not.toEqual({});
  expect(stepsIn(rehearsal)).toEqual(stepsIn(real));
  return real;
}

/** The same, and a further run must change nothing. */
export async function rehearseAndRun(cluster: TestCluster, line: string): Promise<Result> {
  const real = await rehearseAndRunOnce(cluster, line);
  expectNoChange(await cluster.run(line));
  return real;
}

export async function expectRefusal(cluster: TestCluster, line: string, cause: RegExp): Promise<Result> {
  const before = await cluster.fingerprint();
  const refusal = expectStatus(await cluster.run(line), 3);
  expect(refusal.stderr).toMatch(cause);
  expect(await cluster.fingerprint()).toEqual(before);
  return refusal;
}

/** Plants a canary. The result checks that this is still the same cluster, made of exactly these hosts. */
export async function watchIdentity(cluster: TestCluster, founder: string) {
  const ca = await cluster.caOf(founder);
  const canary = await cluster.create(CONFIG_MAPS, { metadata: { name: 'canary' } });
  const systemUid = async () => (await cluster.get('/api/v1/namespaces/kube-system')).metadata.uid;
  const uid = await systemUid();
  return async (servers: string[], agents: string[] = []) => {
    expect(await systemUid()).toBe(uid);
    expect((await cluster.get(`${CONFIG_MAPS}/canary`)).metadata.uid).toBe(canary.metadata.uid);
    await cluster.create(CONFIG_MAPS, { metadata: { generateName: 'write-' } });
    expect(await cluster.nodes()).toEqual([...servers, ...agents].sort());
    for (const name of [...servers, ...agents]) expect(await cluster.caOf(name)).toBe(ca);
    for (const name of servers) expect(await cluster.members(name)).toEqual(servers.toSorted());

    // One primary, and no server that would found a cluster if it lost its data.
    const keys = await Promise.all(servers.map((name) => cluster.joinKeys(name)));
    expect(keys.filter((each) => each['cluster-init'])).toHaveLength(1);
    for (const name of [...servers, ...agents]) {
      const peers = servers.filter((other) => other !== name).map((other) => cluster.urlOf(other));
      expect(peers.length > 0 ? peers : [undefined]).toContain((await cluster.joinKeys(name)).server);
    }
  };
}

/** Runs `work` while a client writes to whichever server is up, and checks that no accepted write is lost. */
export async function withoutLostWrites(cluster: TestCluster, servers: string[], work: () => Promise<unknown>) {
  const { accepted } = await whileWriting(cluster, servers, work);
  const stored = (await cluster.get(WRITTEN)).items.map(({ metadata }) => metadata.name);
  expect(accepted.length).toBeGreaterThan(20);
  expect(accepted.filter((name) => !stored.includes(name))).toEqual([]);
}

/** Fails if any of these hosts' services restarts while `work` runs. */
export async function withoutRestartOf<T>(cluster: TestCluster, names: string[], work: () => Promise<T>): Promise<T> {
  const runs = () => Promise.all(names.map((name) => cluster.runOf(name)));
  const before = await runs();
  const result = await work();
  const restarted = (await runs()).flatMap((run, index) => (run === before[index] ? [] : names[index]));
  // On a starved machine a server loses its leases and exits by itself, which its log tells from a restart.
  const lastWords = `{ journalctl -u '${cluster.program}*' -o cat; cat /var/log/${cluster.program}*.log; } 2>&1 | grep level=fatal | tail -n 2`;
  expect(restarted, (await Promise.all(restarted.map((name) => cluster.sh(name, lastWords)))).join('\n')).toEqual([]);
  return result;
}

/** The lock of a run that was just killed may still be in its last `sleep 1`. */
export async function expectNothingRunning(cluster: TestCluster, name: string) {
  const { program, dataDir } = cluster;
  const ofInit = {
    systemd: `systemctl list-unit-files --no-legend '${program}*'; systemctl list-units --all --no-legend '${program}*'
      ip netns list; iptables-save | grep -E 'KUBE-|CNI-'`,
    openrc: `ls -d /etc/init.d/${program}* /etc/runlevels/*/${program}* /etc/logrotate.d/${program}* /run/openrc/started/${program}* 2>/dev/null`,
  };
  const leftovers = await cluster.sh(
    name,
    `${ofInit[cluster.init]}
    ps -A -o stat,args | grep -v '^Z' | grep -E '${program}|supervise|containerd|kube|etcd|sleep' | grep -v -e 'ps -A' -e grep -e 'sleep 1$'
    cut -d' ' -f5 /proc/1/mountinfo | grep -E '${program}|kubelet|cni-' | grep -v /opt/stand-in
    ip -o link | grep -E 'cni|flannel|veth'
    ls -d /usr/local/bin/* ${cluster.configDir} /var/lib/kubelet /run/${program} ${dataDir}/server/tls ${dataDir}/server/db/etcd 2>/dev/null
    true`,
  );
  expect(leftovers).toBe('');
}
