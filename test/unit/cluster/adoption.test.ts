import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { distributions } from '../../../runner/cluster/distributions/table.ts';
import { readScript, repointedScript } from '../../../runner/cluster/files/foreign-script.ts';
import { readUnit, withoutJoinSettings } from '../../../runner/cluster/files/foreign-unit.ts';
import { mergeKubeconfig, refusalToMerge } from '../../../runner/cluster/files/merge-kubeconfig.ts';

const ENVIRONMENT = '/etc/systemd/system/k3s.service.env';
const read = (unit, environment = '', dropIns = []) =>
  readUnit(distributions.k3s, { unit, dropIns, environmentFiles: new Map([[ENVIRONMENT, environment]]) });

const INSTALLER =
  "[Service]\nExecStart=/usr/local/bin/k3s \\\n    server \\\n\t'--cluster-init' \\\n\t'--disable' \\\n\t'traefik' \\\n\t'--node-label=a=b c' \\\n\n[Install]\n";

test("an installer's unit is read with its flags and its environment", () => {
  expect(read(INSTALLER, "K3S_URL='https://a:6443'\nHTTP_PROXY=http://p\n")).toMatchObject({
    binary: '/usr/local/bin/k3s',
    role: 'server',
    foreign: {
      flags: { 'cluster-init': true, disable: 'traefik', 'node-label': 'a=b c' },
      fromEnvironment: { server: 'https://a:6443' },
      environment: [['HTTP_PROXY', 'http://p']],
    },
  });
});

test.each([
  ['a variable', 'ExecStart=/usr/local/bin/k3s server $FLAGS', []],
  ['a wrapper', 'ExecStart=/bin/sh -c "k3s server"', []],
  ['another config file', 'ExecStart=/usr/local/bin/k3s server -c /opt/k3s.yaml', []],
  ['an open quote', "ExecStart=/usr/local/bin/k3s server '--disable", []],
  [
    'its command in a drop-in',
    'ExecStart=/usr/local/bin/k3s server',
    ['ExecStart=\nExecStart=/usr/local/bin/k3s agent'],
  ],
  ['an indented command in a drop-in', 'ExecStart=/usr/local/bin/k3s server', ['  ExecStart = /bin/k3s agent']],
  ['a second command', 'ExecStart=/bin/k3s server\nExecStart=\nExecStart=/bin/k3s agent', []],
  ['its address in a drop-in', 'ExecStart=/usr/local/bin/k3s server', ['Environment=K3S_URL=https://a:6443']],
])('a unit with %s is not guessed at', (_, unit, dropIns) => {
  expect(read(unit, '', dropIns)).toBeUndefined();
});

test.each([
  ['indentation', '  Environment=K3S_URL=https://a:6443\n\tExecStart=/bin/k3s server --debug --disable traefik\n'],
  ['spaces', 'Environment = K3S_URL=https://a:6443\nExecStart = /bin/k3s server --debug --disable traefik\n'],
  ['CRLF', 'Environment=K3S_URL=https://a:6443\r\nExecStart=/bin/k3s server --debug \\\r\n --disable traefik\r\n'],
  [
    'flags commented out',
    'Environment=K3S_URL=https://a:6443\nExecStart=/bin/k3s server --debug \\\n # --a \\\n; b\n --disable traefik\n',
  ],
])('a unit typed with %s is read and repointed like a clean one', (_, unit) => {
  const flags = { debug: true, disable: 'traefik' };
  expect(read(unit).foreign).toMatchObject({ flags, fromEnvironment: { server: 'https://a:6443' } });

  const facts = { ...read(unit), unitName: 'k3s', dataDir: '/data', files: { unit } };
  const [[, repointed]] = withoutJoinSettings(distributions.k3s, facts);
  expect(read(repointed).foreign.flags).toEqual(flags);
  expect(read(repointed).foreign.fromEnvironment).toEqual({});
});

test('repointing takes the join settings out of every file, keeps the rest, and has nothing to do a second time', () => {
  const rewrite = (unit, environment, config) =>
    new Map(
      withoutJoinSettings(distributions.k3s, {
        ...read(unit, environment),
        unitName: 'k3s',
        dataDir: '/data',
        files: { unit, config },
      }),
    );
  const files = rewrite(INSTALLER, 'K3S_URL=https://a:6443\nK3S_TOKEN=t\n', 'server: https://a:6443\ndebug: true\n');
  const [unit, config, environment] = files.values();
  expect([config, environment]).toEqual(['debug: true\n', 'K3S_TOKEN=t\n']);
  expect(unit).toMatch(/^ExecStartPre=.*\/data\/server\/db\/etcd\/tombstone\nExecStart=.*\n\[Install\]/m);
  expect(read(unit).foreign.flags).toEqual({ disable: 'traefik', 'node-label': 'a=b c' });
  expect(rewrite(unit, environment, config).size).toBe(0);
});

test('a flag may come before the role', () => {
  expect(read('ExecStart=/bin/k3s --debug agent --server https://a:6443')).toMatchObject({
    role: 'agent',
    foreign: { flags: { debug: true, server: 'https://a:6443' } },
  });
});

test('a unit with another config file is read once the inventory names that file, and only such a unit', () => {
  const moved = { ...distributions.k3s, moved: { config: '/opt/k3s.yaml' } };
  const roleIn = (unit) => readUnit(moved, { unit, dropIns: [], environmentFiles: new Map() })?.role;
  expect(roleIn('ExecStart=/bin/k3s server -c /opt/k3s.yaml')).toBe('server');
  expect(roleIn('ExecStart=/bin/k3s server')).toBeUndefined();
});

const SCRIPT = `#!/sbin/openrc-run
supervisor=supervise-daemon
command="/usr/local/bin/k3s"
command_args="server \\\n\t'--cluster-init' \\\n\t'--node-label=say=\\"a\\"' \\\n\n    >>/var/log/k3s.log 2>&1"
if [ -f /etc/k3s.env ]; then . /etc/k3s.env; fi
`;
const readOpenrc = (script, environment = '', settings = '') =>
  readScript(distributions.k3s, script, settings, new Map([['/etc/k3s.env', environment]]));

test("an installer's OpenRC script is read with its flags and its environment", () => {
  expect(readOpenrc(SCRIPT, "export K3S_TOKEN='a$b'\n# costs $5\nNO_PROXY=x\n")).toMatchObject({
    binary: '/usr/local/bin/k3s',
    role: 'server',
    foreign: {
      flags: { 'cluster-init': true, 'node-label': 'say="a"' },
      fromEnvironment: { token: 'a$b' },
      environment: [['NO_PROXY', 'x']],
    },
  });
});

test.each([
  ['a variable in its command', SCRIPT.replace('server', 'server $FLAGS'), '', ''],
  ['arguments added later', `${SCRIPT}[ -e /x ] && command_args="agent"\n`, '', ''],
  ['a file that it reads in another way', `${SCRIPT}. /etc/more\n`, '', ''],
  ['another supervisor', SCRIPT.replace('supervise-daemon', 's6'), '', ''],
  ['an environment that runs a command', SCRIPT, 'K3S_TOKEN="$(cat /token)"\n', ''],
  ['its address in conf.d', SCRIPT, '', 'export K3S_URL=https://a:6443\n'],
])('an OpenRC script with %s is not guessed at', (_, script, environment, settings) => {
  expect(readOpenrc(script, environment, settings)).toBeUndefined();
});

test('a repointed OpenRC script keeps its other flags, guards a server, and is not changed again', () => {
  const repointed = repointedScript(SCRIPT, '/data/tombstone');
  expect(repointed).toContain('test ! -e /data/tombstone && exec /usr/local/bin/k3s server');
  expect(readOpenrc(repointed)).toMatchObject({ binary: '/usr/local/bin/k3s', role: 'server' });
  expect(readOpenrc(repointed).foreign.flags).toEqual({ 'node-label': 'say="a"' });
  expect(repointedScript(repointed, '/data/tombstone')).toBe(repointed);
});

const kubeconfig = (ca, key) => `# Managed by Baton.
clusters: [{ name: lab, cluster: { certificate-authority-data: ${ca} } }]
users: [{ name: lab, user: { key: ${key} } }]
contexts: [{ name: lab, context: { cluster: lab, user: lab } }]
current-context: lab
`;

test.each(['', 'clusters: null\nusers: []\n'])(
  'merging into the kubeconfig %j adds our entries, and then changes nothing',
  (theirs) => {
    const merged = mergeKubeconfig(theirs, kubeconfig('ca', 'old'));
    expect(parse(merged)).toEqual(parse(kubeconfig('ca', 'old')));
    expect(mergeKubeconfig(merged, kubeconfig('ca', 'old'))).toBe(merged);
  },
);

test.each([
  { theirs: kubeconfig('ca', 'old'), cause: undefined },
  { theirs: kubeconfig('other', 'old'), cause: 'config already has "lab", for another cluster.' },
  { theirs: 'a: [', cause: 'config is not a kubeconfig that can be read, so nothing is merged into it.' },
])("a merge that would harm the user's file is refused: $cause", ({ theirs, cause }) => {
  expect(refusalToMerge('config', theirs, kubeconfig('ca', 'new'))?.cause).toBe(cause);
});
