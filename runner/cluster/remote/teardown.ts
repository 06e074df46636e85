import { isIPv6 } from 'node:net';
import { sh } from '../../connection/script.ts';
import type { Shell } from '../../connection/shell.ts';
import { TaskError } from '../../source/errors.ts';
import type { Distribution } from '../distributions/table.ts';
import { type Patience, waitFor } from '../wait.ts';
import type { Service } from './init/init.ts';
import { mountPointsIn, podMountsAmong, podProcessesIn } from './leftovers.ts';
import { mustRun } from './run.ts';
import { readSections, section, wordsOf } from './sections.ts';

/* Stopping the service leaves the pods running, with their mounts and their network. */

const UNMOUNT_SECONDS = 20;
const INTERFACES = ['cni0', 'flannel.1', 'flannel-v6.1', 'flannel-wg', 'flannel-wg-v6', 'kube-ipvs0'];

export function endPods(
  shell: Shell,
  { runDir }: Distribution,
  { cgroup }: Service,
  patience: Patience,
): Promise<void> {
  return waitFor('the pods to end', patience, async () => {
    const sections = await readSections(shell, [
      section('parents', sh`grep -sH '^PPid:' /proc/[0-9]*/status`),
      section('in unit', sh`grep -slE ${cgroup} /proc/[0-9]*/cgroup`),
      // The brackets keep grep from finding itself.
      section('shims', sh`grep -sl 'containerd-shi[m]' /proc/[0-9]*/cmdline`),
      // With -F, BusyBox would look no further than the first NUL.
      section('ours', sh`grep -sl ${runDir}/containerd/ /proc/[0-9]*/cmdline`),
    ]);
    const pids = podProcessesIn(sections);
    if (pids.length === 0) return undefined;
    await shell.run({ script: sh`kill -9 ${pids}`, timeoutSeconds: patience.seconds });
    return `processes ${pids.slice(0, 10).join(', ')} are left`;
  });
}

export async function readMountPoints(shell: Shell): Promise<string[]> {
  return mountPointsIn(
    await mustRun(shell, 'list the mounts', { script: sh`cat /proc/self/mountinfo`, timeoutSeconds: 60 }),
  );
}

export async function unmountPods(shell: Shell, distribution: Distribution): Promise<void> {
  const mounts = podMountsAmong(await readMountPoints(shell), distribution);
  // Lazily and with a deadline, since a volume's server may be gone.
  const script = sh`for mount in ${mounts}; do timeout -s KILL ${UNMOUNT_SECONDS} umount -l "$mount"; done`;
  const { stderr } = await shell.run({ script, timeoutSeconds: UNMOUNT_SECONDS * (mounts.length + 1) });
  const left = podMountsAmong(await readMountPoints(shell), distribution);
  if (left.length === 0) return;
  throw new TaskError(`Could not unmount ${left.join(', ')}, so nothing was deleted: ${stderr.toString().trim()}`, {
    remedy: 'Unmount them, or reboot the host, and run this again.',
  });
}

/** The host would otherwise go on answering ARP for it, beside the server that takes it over. */
export async function releaseVip(shell: Shell, vip: string): Promise<void> {
  const alone = `${vip}/${isIPv6(vip) ? 128 : 32}`;
  const script = sh`for device in $(ip -o address show | grep -F ${` ${alone} `} | cut -d ' ' -f 2); do
      ip address del ${alone} dev "$device" || exit
    done`;
  await mustRun(shell, `release ${vip}`, { script, timeoutSeconds: 60 });
}

export async function removePodNetwork(shell: Shell): Promise<void> {
  const sections = await readSections(shell, [section('ports', sh`ls /sys/class/net/cni0/brif`)]);
  const script = sh`rm -f /run/netns/cni-*
    for link in ${[...wordsOf(sections.get('ports')), ...INTERFACES]}; do
      ip link delete "$link" 2>/dev/null || [ ! -e "/sys/class/net/$link" ] || exit
    done
    for tool in iptables ip6tables; do
      rules=$("$tool-save" 2>/dev/null) || continue
      others=$(printf '%s\n' "$rules" | grep -v -e KUBE- -e CNI- -e FLANNEL -e flannel)
      [ "$others" = "$rules" ] || printf '%s\n' "$others" | "$tool-restore" || exit
    done`;
  await mustRun(shell, 'remove the pod network', { script, timeoutSeconds: 120 });
}
