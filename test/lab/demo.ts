import chalk from 'chalk';
import { TestCluster } from './support/cluster.ts';

const cluster = await TestCluster.startFirstNodeCase();
const say = (text: string) => console.log(`\n${chalk.bold.cyan(`== ${text}`)}`);

async function show(title: string, line: string, expected = 0) {
  say(title);
  const [playbook, ...rest] = line.split(' ');
  console.log(chalk.bold(`$ baton run ${[playbook, '-i inventory.yml', ...rest].join(' ')}`));
  const { status } = await cluster.run(line, { echo: true });
  if (status !== expected) throw new Error(`Expected exit code ${expected}, got ${status}`);
  console.log(`Exit code ${status}. Nodes, by the fetched kubeconfig: ${(await cluster.nodes()).join(', ')}`);
}

try {
  say(`Three local hosts are up: tick, trick and track. This demo uses ${cluster.k3s.description}.`);
  await show('Install, with a playbook written for the xanmanning.k3s role', 'site.yml');
  const ca = await cluster.caOf('tick');
  await show('tick is the primary, so its removal is refused', 'playbooks/shrink.yml -u ops --limit tick', 3);
  await show('Hand off', 'playbooks/handoff.yml -u ops');
  await show('Shrink', 'playbooks/shrink.yml -u ops --limit tick');
  await show('Extend', 'site.yml --limit tick');
  if ((await cluster.caOf('tick')) !== ca) throw new Error('tick has another CA than before');
  const members = (await cluster.members('tick')).join(', ');
  say(
    `tick is back in the same cluster, with the same CA. etcd members: ${members}. That was ${cluster.k3s.description}.`,
  );
} finally {
  await cluster.stop();
}
