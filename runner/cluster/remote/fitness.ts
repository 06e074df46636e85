import { lines, sh } from '../../connection/script.ts';
import type { Shell } from '../../connection/shell.ts';
import { httpsUrl } from '../address.ts';
import type { Endpoint } from '../machine.ts';
import type { Fitness, PortState } from '../model.ts';
import { mustRun } from './run.ts';
import { fileSection, readSections, section, wordsOf } from './sections.ts';

const CONNECT_SECONDS = 3;
const LISTEN = '0A';

export async function readFitness(shell: Shell, dataDir: string): Promise<Fitness> {
  return parseFitness(
    await readSections(shell, [
      section('sockets', sh`cat /proc/net/tcp /proc/net/tcp6`),
      fileSection('cgroup v2', '/sys/fs/cgroup/cgroup.controllers'),
      section('cgroup v1', sh`cat /proc/self/cgroup`),
      section('disk', sh`at=${dataDir}; while [ ! -d "$at" ]; do at=$(dirname "$at"); done; stat -f -c '%a %S' "$at"`),
    ]),
  );
}

export function parseFitness(sections: ReadonlyMap<string, string>): Fitness {
  const sockets = (sections.get('sockets') ?? '').split('\n').map((line) => wordsOf(line));
  const unified = sections.get('cgroup v2');
  const hierarchies = (sections.get('cgroup v1') ?? '')
    .split('\n')
    .flatMap((line) => line.split(':')[1]?.split(',') ?? []);
  const [blocks, blockSize] = wordsOf(sections.get('disk'));
  return {
    listening: sockets.flatMap(([, local = '', , state]) =>
      state === LISTEN ? Number.parseInt(local.slice(-4), 16) : [],
    ),
    cgroupVersion: unified === undefined ? 1 : 2,
    cgroups: unified === undefined ? hierarchies : wordsOf(unified),
    freeBytes: Number(blocks) * Number(blockSize),
  };
}

/** All at once, since each blocked port takes its full time. */
export async function tryPorts(shell: Shell, endpoints: readonly Endpoint[]): Promise<PortState[]> {
  const attempts = endpoints.map(
    (
      { address, port },
      index,
    ) => sh`case $(LC_ALL=C curl -q -gvsk --noproxy '*' -o /dev/null -w ' time=%{time_connect}' \
        --connect-timeout ${CONNECT_SECONDS} --max-time ${CONNECT_SECONDS + 1} --url ${httpsUrl(address, port)} 2>&1) in
      *'Connection refused'*) echo ${index} closed ;;
      *' time='*[1-9]*) echo ${index} open ;;
    esac &`,
  );
  const output = await mustRun(shell, 'try the ports', { script: lines([...attempts, sh`wait`]), timeoutSeconds: 60 });
  const found = new Map(output.split('\n').map((line) => wordsOf(line) as [string, PortState]));
  return endpoints.map((_, index) => found.get(String(index)) ?? 'blocked');
}
