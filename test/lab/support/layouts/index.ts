import { eventually, type TestCluster } from '../cluster.ts';
import { k3sup, official } from './installer.ts';
import { k3sAnsible } from './k3s-ansible.ts';
import type { Leavings, Place } from './layout.ts';
import { xanmanning } from './xanmanning.ts';

const TOOLS = { official, k3sup, 'k3s-ansible': k3sAnsible, xanmanning };
const START_SECONDS = 180;

export type Layout = keyof typeof TOOLS;

const quoted = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

function setUpScript({ service, links, files, afterStart = '' }: Leavings) {
  return [
    'set -e',
    ...Object.entries(links).map(([path, target]) => `ln -s ${target} ${path}`),
    ...Object.entries(files).map(
      ([path, { text, mode }]) => `printf %s ${quoted(text)} | install -D -m ${mode} /dev/stdin ${path}`,
    ),
    `systemctl enable --quiet ${service}`,
    `timeout ${START_SECONDS} systemctl start ${service} || { journalctl -n 30 -u ${service} >&2; exit 1; }`,
    afterStart,
  ].join('\n');
}

/** Builds an etcd cluster as another tool would have, without Baton. The first of `servers` founds it. */
export async function installAs(
  layout: Layout,
  cluster: TestCluster,
  { servers, agents }: { servers: string[]; agents: string[] },
) {
  if (cluster.program !== 'k3s') throw new Error(`The ${layout} layout is one of k3s, not of ${cluster.program}`);
  const [founder, ...joiners] = servers;
  const first = { address: cluster.lab.hosts[founder].address, url: cluster.urlOf(founder) };

  async function install(name: string, role: Place['role'], fullToken?: string) {
    const left = TOOLS[layout]({ role, first, version: cluster.k3s.version, fullToken });
    await cluster.lab.hosts[name].put(cluster.k3s.binary, left.binary);
    await cluster.sh(name, setUpScript(left));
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
