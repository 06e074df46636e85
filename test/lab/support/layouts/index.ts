import { dirname } from 'node:path';
import { eventually, type TestCluster } from '../cluster.ts';
import type { Init } from '../host.ts';
import { k3sup, official } from './installer.ts';
import { earlyK3sAnsible, k3sAnsible } from './k3s-ansible.ts';
import type { Leavings, Place } from './layout.ts';
import { officialOnOpenrc, xanmanningOnOpenrc } from './openrc.ts';
import { xanmanning } from './xanmanning.ts';

const TOOLS = {
  official,
  k3sup,
  'k3s-ansible': k3sAnsible,
  'early k3s-ansible': earlyK3sAnsible,
  xanmanning,
  'official OpenRC': officialOnOpenrc,
  'xanmanning OpenRC': xanmanningOnOpenrc,
};
const START_SECONDS = 180;

export type Layout = keyof typeof TOOLS;

const quoted = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

const START = {
  systemd: (service: string) => `systemctl enable --quiet ${service}
    timeout ${START_SECONDS} systemctl start ${service} || { journalctl -n 30 -u ${service} >&2; exit 1; }`,
  // OpenRC does not wait for k3s.
  openrc: (service: string, role: Place['role']) => `rc-update add ${service} default; rc-service ${service} start
    [ ${role} = agent ] || timeout ${START_SECONDS} sh -c 'until k3s kubectl get --raw /readyz; do sleep 1; done' >/dev/null 2>&1`,
};

function setUpScript({ service, links, files, afterStart = '' }: Leavings, init: Init, role: Place['role']) {
  return [
    'set -e',
    ...Object.entries(links).map(([path, target]) => `ln -s ${target} ${path}`),
    ...Object.entries(files).map(
      ([path, { text, mode }]) =>
        `mkdir -p ${dirname(path)}; printf %s ${quoted(text)} >${path}; chmod ${mode} ${path}`,
    ),
    START[init](service, role),
    afterStart,
  ].join('\n');
}

/** Builds a cluster as another tool would have, without Baton. The first of `servers` founds it. */
export async function installAs(
  layout: Layout,
  cluster: TestCluster,
  { servers, agents }: { servers: string[]; agents: string[] },
) {
  if (cluster.program !== 'k3s') throw new Error(`The ${layout} layout is one of k3s, not of ${cluster.program}`);
  const [founder, ...joiners] = servers;
  const first = { address: cluster.lab.hosts[founder].address, url: cluster.urlOf(founder) };

  async function install(name: string, role: Place['role'], fullToken?: string) {
    const left = TOOLS[layout]({ role, first, alone: joiners.length === 0, version: cluster.k3s.version, fullToken });
    await cluster.lab.hosts[name].put(cluster.k3s.binary, left.binary);
    await cluster.sh(name, setUpScript(left, cluster.init, role));
  }

  await install(founder, 'first');
  const token = await cluster.sh(founder, `cat ${cluster.dataDir}/server/token`);
  await Promise.all([
    ...joiners.map((name) => install(name, 'server', token)),
    ...agents.map((name) => install(name, 'agent', token)),
  ]);
  const nodes = [...servers, ...agents].map((name) => `node/${name}`).join(' ');
  await eventually(`the Nodes of the ${layout} layout to be Ready`, () =>
    cluster.sh(founder, `k3s kubectl wait --for condition=Ready --timeout 20s ${nodes}`),
  );
}
