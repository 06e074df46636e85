import type { ActingModule, PlayContext, Step } from '../../../runner/modules/module.ts';
import type { Link } from '../hosts/link.ts';
import { modelMachine } from '../hosts/machine.ts';
import type { Host } from '../model/world.ts';

/* What takes the place of the code that needs a shell. harness/bundle.ts says which files those are. */

/** A run is known by its command line, which every task of it can see. */
export const linksOfRun = new WeakMap<PlayContext['invocation'], (host: string) => Link>();

const linkTo = (play: PlayContext, host: string) => (linksOfRun.get(play.invocation) as (host: string) => Link)(host);

export const shellMachine = (play: PlayContext, host: string) => modelMachine(linkTo(play, host));

export const getUrl: ActingModule<
  { url: string; dest: string },
  Host,
  Step & { slot: 'binary' | 'staged'; version: string }
> = {
  probe(_, task) {
    const { host, read } = linkTo(task.play, task.host);
    return read(() => host);
  },
  decide({ url, dest }, host) {
    const version = decodeURIComponent(url.split('/').at(-2) ?? '');
    const slot = dest.endsWith('/k3s') ? 'binary' : 'staged';
    return { steps: host[slot] === version ? [] : [{ summary: `download ${url}`, slot, version }] };
  },
  apply({ slot, version }, task) {
    const { host, write } = linkTo(task.play, task.host);
    return write({ verb: 'install binary', subject: version }, () => {
      host[slot] = version;
    });
  },
};

/** The roles run only `true`, to see whether a host answers. */
export const command: ActingModule<object, unknown, Step> = {
  probe: (_, { play, host }) => linkTo(play, host).read(() => {}),
  decide: () => ({ steps: [] }),
  apply: async () => {},
};
