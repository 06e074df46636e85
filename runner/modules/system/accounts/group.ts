import { section } from '../../../cluster/remote/sections.ts';
import type { ShellStep } from '../../module.ts';
import { change, inspect, settingsDiff } from '../programs.ts';
import { reporting } from '../reporting.ts';
import { type Group, isRegistered, lookUp, parseGroups, TOOLS_SECTION, toolsIn } from './database.ts';
import type { GroupArgs, Tools } from './tools.ts';

interface State {
  tools: Tools;
  found: Group | undefined;
  check: boolean;
}

function stepsOf(args: GroupArgs, { tools, found }: State): ShellStep[] {
  const { name, gid, state } = args;
  const subject = `the group ${name}`;
  const before = found ? { name, gid: found.gid } : {};
  const diff = settingsDiff(subject, before, state === 'present' ? { name, gid } : {});
  if (state === 'absent') return found ? [change(`remove ${subject}`, tools.removeGroup(args), diff)] : [];
  if (!found) return [change(`add ${subject}`, tools.addGroup(args), diff)];
  if (gid === undefined || gid === found.gid) return [];
  return [change(`give ${subject} the GID ${gid}`, tools.setGid(args, found.gid, gid), diff)];
}

export const group = reporting<GroupArgs, State>({
  async probe({ name, local }, { shell, check }) {
    const sections = await inspect(shell, [TOOLS_SECTION, section('group', lookUp('group', [name], local))]);
    const found = parseGroups(sections.get('group')).find((each) => each.name === name);
    return { tools: toolsIn(sections), found, check };
  },

  decide(args, state) {
    const result = { name: args.name, state: args.state };
    return { steps: stepsOf(args, state), ...(isRegistered(args, !!state.found, state.check) && { result }) };
  },

  report: ({ state, system }, { found }) =>
    found && state === 'present' ? { result: { system, gid: found.gid } } : {},
});
