// Gives one runner its own hosts, and asks it the cases that need them.
import { dirname, resolve } from 'node:path';
import { startHosts } from '../../lab/support/hosts.ts';
import { packageLayer } from '../../lab/support/prepare.ts';
import { quoteRegExp } from './answers.ts';
import { answerModules } from './modules.ts';
import { answerPlaybook } from './playbooks.ts';

const fixtureOf = async ({ fixture, path }) => (fixture ? import(resolve(dirname(path), fixture)) : {});
const packagesOf = (runner, file) => [...runner.needs, ...file.packages];

/** Does all that needs the network, before the lab is entered. */
export async function fetchFor(runner, file) {
  if (packagesOf(runner, file).length > 0) packageLayer(packagesOf(runner, file));
  await (await fixtureOf(file)).prepare?.();
}

/** What differs from one lab to the next, and what stands for it in an answer. */
export function placeholders(lab, folder: string) {
  const names = Object.values(lab.hosts).map(({ address, name }) => [address, name]);
  const all = [[folder, 'playbook'], [lab.home, 'home'], ...names, [lab.gateway, 'gateway']];
  return all.map(([text, name]) => [new RegExp(`${quoteRegExp(text)}(?!\\d)`, 'g'), `<${name}>`]);
}

/** By the name of each case, `{ answer, note }` or `{ error }`. The note is the runner's prose, for people to read. */
export async function answerOnHosts(runner, file, chosen) {
  const cases = chosen.map((each, id) => ({ ...each, id }));
  const lab = await startHosts(file.hosts, { init: file.init, packages: packagesOf(runner, file) });
  let fixture;
  try {
    fixture = await (await fixtureOf(file)).start?.(lab);
    if (file.prepare) await Promise.all(Object.values(lab.hosts).map((host) => host.sh(`set -e\n${file.prepare}`)));
    const twin = { lab, runner, vars: fixture?.vars ?? {}, replacementsIn: (folder) => placeholders(lab, folder) };
    const modules = cases.filter(({ kind }) => kind === 'module');
    const readers = modules.length > 0 ? await answerModules(twin, file, modules) : [];
    const outcomes = new Map();
    for (const each of cases) {
      const outcome = each.kind === 'module' ? readers[modules.indexOf(each)]() : answerPlaybook(twin, file, each);
      outcomes.set(each.name, await outcome.catch((error) => ({ error })));
    }
    return outcomes;
  } finally {
    await fixture?.stop?.();
    await lab.stop();
  }
}
