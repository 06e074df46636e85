import fc from 'fast-check';
import { FLAWS } from '../model/world.ts';
import type { Episode, History } from './history.ts';
import { AGENTS, SERVERS, type Shape } from './start.ts';

/* Random histories. Hosts are drawn as numbers and named afterwards, so that a cluster can shrink under its history. */

const weighted = <T>(table: [number, T][]) =>
  fc.constantFrom(...table.flatMap(([weight, value]) => Array<T>(weight).fill(value)));

const sometimes = (outOfTen: number) =>
  weighted([
    [10 - outOfTen, false],
    [outOfTen, true],
  ]);

/*
 * In these tables @ and # are listed hosts, + is one that is not listed at first, % is most of the servers, and ! is
 * the host that the episode's first change befell.
 */
const ACCIDENTS: [number, string][] = [
  [6, '@ crashes'],
  [8, '@ dies'],
  [3, '@ reboots'],
  [4, '@ is stopped'],
  [4, '@ comes back'],
  [6, '@ is reimaged'],
  [3, '@ loses its data'],
  [3, '@ loses its database'],
  [3, '@ loses ssh'],
  [3, '@ is cut off'],
  [2, '@ starts a rival'],
  [2, '@ starts a rival with the same keys'],
];

const CHANGES: [number, string][] = [
  ...ACCIDENTS,
  [4, '% dies'],
  [2, '% crashes'],
  [2, '% is stopped'],
  [1, '% is reimaged'],
  [1, '% comes back'],
  [1, '% loses its token'],
  [1, '% is unlisted'],
  [12, '+ is listed'],
  [2, '@ dies; + is listed'],
  [1, '@ is the registration address; @ is unwanted'],
  [1, '@ is unlisted; + is listed; + gets the name of another'],
  [1, '@ crashes; all gets a label'],
  [8, '@ is unwanted'],
  [2, '@ is wanted'],
  [4, '@ is listed first'],
  [2, '@ is unlisted'],
  [6, 'all gets a label'],
  [2, '@ gets a label'],
  [1, '@ is renamed'],
  [1, '@ is renamed; @ reboots; @ is unwanted'],
  [1, '@ gets a new address'],
  [1, '@ changes role'],
  [1, '@ has: no sudo'],
  [1, '@ has: old curl'],
  [1, '@ is the registration address'],
  [1, 'all gets another version'],
  [1, 'all gets an older version'],
  [1, 'all gets a far newer version'],
  [1, 'all gets the usual version'],
  [1, 'all gets a broken version'],
  [1, 'all gets kube-vip'],
  [1, '@ is the registration address; all gets kube-vip'],
  [1, '@ is to have no etcd'],
  [1, '@ is to have no API'],
  [2, '+ is listed; + is to have no etcd'],
  [1, '+ is listed; + is to have no API'],
  [1, 'all gets no token'],
  [1, 'all gets another token'],
  [1, 'all gets a misspelt key'],
  [1, 'all gets a kubeconfig of the user'],
  [1, '@ gets another cluster-domain'],
  ...[
    'gets the name of another',
    'gets a foreign node-ip',
    'gets another cluster-domain',
    ...FLAWS.map((flaw) => `has: ${flaw}`),
  ].map((what): [number, string] => [1, `+ is listed; + ${what}`]),
];

const COMMANDS: [number, string][] = [
  [14, 'site'],
  [4, 'site --limit @'],
  [2, 'site --limit @,+'],
  [2, 'site -e k3s_handoff=auto'],
  [2, 'site -e k3s_dead=!'],
  [1, 'site --limit @ -e k3s_state=uninstalled'],
  [1, 'one-by-one'],
  [1, 'install'],
  [2, 'extend'],
  [2, 'extend --limit +'],
  [4, 'shrink --limit @'],
  [3, 'shrink --limit @ -e k3s_handoff=auto'],
  [2, 'shrink --limit @,# -e k3s_handoff=#'],
  [1, 'shrink --limit @,# -e k3s_handoff=auto'],
  [2, 'shrink --limit ! -e k3s_dead=!'],
  [2, 'handoff'],
  [1, 'handoff -e k3s_handoff=@'],
  [2, 'replace --limit @'],
  [3, 'replace --limit ! -e k3s_confirm=destroy -e k3s_handoff=auto'],
  [1, 'replace --limit ! -e k3s_dead=!'],
  [2, 'recover'],
  [1, 'recover --limit @ -e k3s_confirm=destroy'],
  [1, 'backup'],
  [1, 'restore'],
  [2, 'restore -e k3s_confirm=destroy'],
  [1, 'site --limit @,# -e k3s_state=stopped'],
  [1, 'site -e k3s_state=validated'],
  [1, 'uninstall'],
  [1, 'uninstall --limit @ -e k3s_confirm=destroy'],
];

const UPSETS: [number, string][] = [
  [60, 'kill'],
  [6, 'interrupt'],
  [6, 'second run'],
  [8, '% comes back'],
  [6, '! starts a rival'],
  [3, '! is reimaged'],
  [3, '! dies'],
  ...ACCIDENTS,
];

const drawn = (table: [number, string][]) =>
  fc.record({ text: weighted(table), first: fc.nat(17), second: fc.nat(17) });
type Drawn = { text: string; first: number; second: number };

const shapes = fc.record({
  servers: weighted([
    [4, 1],
    [4, 2],
    [9, 3],
    [1, 4],
    [2, 5],
    [1, 0],
  ]).chain((servers) => (servers ? fc.constant(servers) : fc.constantFrom(6, 7))),
  agents: weighted([
    [5, 0],
    [4, 1],
    [1, 2],
  ]),
  bare: sometimes(1),
  sqlite: sometimes(3),
  vip: sometimes(2),
  split: weighted([
    [18, 0],
    [1, 1],
    [1, 2],
  ]),
  external: weighted([
    [24, false],
    [1, true],
  ]),
  old: weighted([
    [19, false],
    [1, true],
  ]),
});

const anyEpisode = {
  before: fc.array(drawn(CHANGES), { maxLength: 3 }),
  hurried: sometimes(2),
  command: drawn(COMMANDS),
  preview: sometimes(1),
  upsets: fc.array(fc.record({ after: fc.noBias(fc.oneof(fc.nat(8), fc.nat(24))), event: drawn(UPSETS) }), {
    maxLength: 2,
  }),
  pace: weighted([
    [5, 0],
    [1, 1],
    [2, 3],
  ]),
  abandoned: sometimes(7),
};

/** An operation that cannot be undone, and what would make its plan stale. By chance alone the two seldom meet. */
const race = (change: string, command: string, upsets: string[]) =>
  fc.record({
    ...anyEpisode,
    before: fc.tuple(drawn([[1, change]])),
    command: drawn([[1, command]]),
    upsets: fc.tuple(fc.record({ after: fc.nat(9), event: drawn(upsets.map((upset) => [1, upset])) })),
    pace: fc.nat(2),
  });

const episodes = fc.oneof(
  { weight: 40, arbitrary: fc.record(anyEpisode) },
  { weight: 3, arbitrary: race('% dies', 'recover', ['% comes back', '@ comes back', '@ is reimaged', 'kill']) },
  {
    weight: 2,
    arbitrary: race('@ is unwanted', 'site -e k3s_handoff=auto', ['! starts a rival', '@ crashes', '@ reboots']),
  },
  { weight: 1, arbitrary: race('% is reimaged', 'restore -e k3s_confirm=destroy', ['kill', '@ reboots', '@ crashes']) },
  { weight: 1, arbitrary: race('all gets a label', 'site', ['@ crashes', '@ is stopped', '@ loses its data']) },
);

function named({ servers, agents = 0 }: Shape, { text, first, second }: Drawn, struck?: string): string[] {
  const listed = [...SERVERS.slice(0, servers), ...AGENTS.slice(0, agents)];
  const spares = [SERVERS[servers], AGENTS[agents], SERVERS[servers + 1]];
  const most = SERVERS.slice(0, servers).filter(
    (_, index) => (index + first) % servers <= Math.max(servers / 2, second % servers),
  );
  const host = listed[first % listed.length];
  const names = {
    '@': host,
    '#': listed[second % listed.length],
    '+': spares[first % spares.length],
    '!': struck ?? host,
  };
  const spelt = text.replace(/[@#!]|(?<!\w)\+/g, (sign) => names[sign]);
  return spelt.startsWith('%') ? most.map((name) => spelt.replace('%', name)) : spelt.split('; ');
}

function possible({ servers, sqlite, split = 0, external, ...rest }: Shape): Shape {
  return {
    servers,
    ...rest,
    external,
    sqlite: sqlite && servers === 1 && !external,
    split: external ? 0 : Math.min(split, servers - 1),
  };
}

export const histories: fc.Arbitrary<History> = fc
  .record({
    shape: shapes,
    drafts: fc.oneof(
      { weight: 3, arbitrary: fc.tuple(episodes) },
      { weight: 1, arbitrary: fc.array(episodes, { minLength: 1, maxLength: 3 }) },
    ),
  })
  .map(({ shape, drafts }) => ({
    shape: possible(shape),
    episodes: drafts.map((draft): Episode => {
      const before = draft.before.flatMap((change) => named(shape, change));
      const struck = before.map((change) => change.split(' ')[0]).find((name) => name !== 'all');
      const upsets = draft.upsets.flatMap(({ after, event }) =>
        named(shape, event, struck).map((each) => ({ after: each === 'second run' ? after : after + 1, event: each })),
      );
      return { ...draft, before, upsets, command: named(shape, draft.command, struck)[0] };
    }),
  }));
