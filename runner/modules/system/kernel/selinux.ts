import { existsSection, fileSection, section } from '../../../cluster/remote/sections.ts';
import { sh } from '../../../connection/script.ts';
import { type EditedFile, editSteps, probeEdit } from '../../files/edit.ts';
import type { ShellModule, ShellStep } from '../../module.ts';
import { blocked } from '../../steps.ts';
import { assigned, withAssignment } from '../assignments.ts';
import { change, given, inspect, linesOf, settingsDiff } from '../programs.ts';

type Mode = 'enforcing' | 'permissive' | 'disabled';

interface Args {
  state: Mode;
  policy?: string;
  configfile: string;
  update_kernel_param: boolean;
}

interface State {
  config: EditedFile;
  running: Mode;
  hasPolicy: boolean;
  /** The arguments of each kernel that grubby knows. */
  kernels: string[];
  check: boolean;
}

const ENFORCE = '/sys/fs/selinux/enforce';

function configSteps({ state, policy }: Args, { config, hasPolicy }: State): ShellStep[] {
  const summary = `edit ${config.path}`;
  if (!config.inode) return [blocked(summary, `${config.path} does not exist. Install an SELinux policy first.`)];
  const switches = !!policy && policy !== assigned(config.text, 'SELINUXTYPE');
  if (switches && !hasPolicy) return [blocked(summary, `The policy ${policy} is not in /etc/selinux.`)];
  const withPolicy = switches ? withAssignment(config.text, 'SELINUXTYPE', policy) : config.text;
  return editSteps(config, withAssignment(withPolicy, 'SELINUX', state), {});
}

/** A running kernel can only go between enforcing and permissive. */
function modeStep({ state }: Args, { running }: State): ShellStep | undefined {
  const mode = state === 'enforcing' ? state : 'permissive';
  if (running === 'disabled' || running === mode) return undefined;
  const diff = settingsDiff('the running kernel', { selinux: running }, { selinux: mode });
  return change(`make SELinux ${mode}`, sh`echo ${Number(mode === 'enforcing')} >${ENFORCE}`, diff);
}

function kernelStep({ state }: Args, { kernels }: State): ShellStep | undefined {
  const isOff = state === 'disabled';
  if (kernels.every((words) => /[" ]selinux=0[" ]/.test(words) === isOff)) return undefined;
  const script = sh`grubby --update-kernel=ALL ${isOff ? '--args' : '--remove-args'} selinux=0`;
  return change(`${isOff ? 'add' : 'remove'} the kernel argument selinux=0`, script);
}

export const selinux: ShellModule<Args, State> = {
  async probe({ configfile, policy, update_kernel_param }, { shell, check }) {
    const [config, sections] = await Promise.all([
      probeEdit(shell, configfile),
      inspect(shell, [
        fileSection('enforce', ENFORCE),
        !!policy && existsSection('policy', `/etc/selinux/${policy}/policy`),
        update_kernel_param && section('kernels', sh`! command -v grubby >/dev/null || grubby --info=ALL || exit`),
      ]),
    ]);
    const enforce = sections.get('enforce')?.trim();
    return {
      config,
      check,
      running: enforce ? (enforce === '1' ? 'enforcing' : 'permissive') : 'disabled',
      hasPolicy: sections.has('policy'),
      kernels: linesOf(sections.get('kernels')).filter((line) => line.startsWith('args=')),
    };
  },

  decide(args, state) {
    const { configfile, policy = assigned(state.config.text, 'SELINUXTYPE') ?? null } = args;
    if (args.state !== 'disabled' && !args.policy)
      return { steps: [], failure: `state: ${args.state} needs a policy.` };
    const reboot_required = (args.state === 'disabled') !== (state.running === 'disabled');
    const steps = given([...configSteps(args, state), modeStep(args, state), kernelStep(args, state)]);
    // As in Ansible, so that a task which reboots on `reboot_required` sees the same.
    if (state.check && steps.length > 0 && args.state !== state.running) return { steps };
    return {
      steps,
      result: { configfile, policy, state: args.state, reboot_required },
      ...(reboot_required && { warnings: [`SELinux will be ${args.state} only after a reboot.`] }),
    };
  },
};
