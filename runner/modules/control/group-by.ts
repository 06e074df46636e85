import type { ShellModule } from '../module.ts';

const nameOf = (text: string) => text.replaceAll(' ', '-');

export const groupBy: ShellModule<{ key: string; parents: string[] }, string> = {
  probe: async (_args, { host }) => host,

  decide(args, host) {
    const group = nameOf(args.key);
    const parents = args.parents.map(nameOf);
    return {
      steps: [],
      addition: { host, groups: [group], parents: parents.filter((parent) => parent !== 'all') },
      result: { add_group: group, parent_groups: parents },
    };
  },
};
