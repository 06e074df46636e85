import { execFileSync, spawn } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { Connections } from '../../runner/connection/connections.ts';
import { Script } from '../../runner/connection/script.ts';
import { TaskError, UnreachableError } from '../../runner/source/errors.ts';
import { carriesAnyBytes } from '../unit/connection/any-bytes.ts';
import { startHosts } from './support/hosts.ts';

const ROOT = { user: 'root' };
const SETUP = `set -e
ssh-keygen -q -t ecdsa -N '' -f /etc/ssh/second_key
cat >/etc/ssh/sshd_config.d/connection.conf <<END
HostKey /etc/ssh/second_key
Port 22
Port 2222
PasswordAuthentication yes
KbdInteractiveAuthentication yes
Match User typist
  PasswordAuthentication no
Match User both
  AuthenticationMethods publickey,password
  AllowAgentForwarding no
END
systemctl reload ssh
sed -i 's/pam_unix.so/& nodelay/' /etc/pam.d/common-auth
for user in noisy seated typist both shut; do
  useradd -m -s /bin/bash $user; cp -r ~ops/.ssh /home/$user; chown -R $user /home/$user
done
usermod -s /usr/sbin/nologin shut
printf 'typist:typed\nboth:typed\n' | chpasswd
printf 'printf "hello\\\\000 there"; echo oops >&2\n' >~noisy/.bashrc
printf 'noisy,seated ALL=(ALL) NOPASSWD: ALL\nDefaults:seated requiretty\n' >/etc/sudoers.d/connection
tar -xOf /opt/stand-in/images/busybox.tar layer.tar | tar -xC /srv`;

let lab;
let host;
let opened = [];

beforeAll(async () => {
  vi.stubEnv('SSH_AUTH_SOCK', '');
  lab = await startHosts(['tick']);
  host = lab.hosts.tick;
  await host.sh(SETUP);
});
afterEach(async () => {
  await Promise.all(opened.map((connections) => connections.close()));
  opened = [];
});
afterAll(() => lab?.stop());

function connect(ask = undefined) {
  opened.push(new Connections({ ask, warn: () => {} }));
  return opened.at(-1);
}

function login({ options = '', ...more } = {}) {
  const sshArguments = `${lab.hostVars('tick').ansible_ssh_common_args.replace(' -o', ` ${options} -o`)}`;
  return {
    name: 'tick',
    transport: 'ssh',
    address: host.address,
    user: 'ops',
    keyFile: lab.keyFile,
    sshArguments,
    ...more,
  };
}

const output = async (shell, text, more = {}) => `${(await shell.run({ script: new Script(text), ...more })).stdout}`;
const whoami = (settings, become = undefined, connections = connect()) =>
  output(connections.shell(login(settings), become), 'printf %s "$(id -un)"');
const failure = (promise) => promise.then(expect.unreachable, (error) => error);
const leftovers = () => host.sh('ls -A /tmp | grep baton || true');
const eventually = (check) => vi.waitFor(check, { timeout: 15_000, interval: 200 });

async function file(text) {
  const path = join(lab.dir, randomBytes(4).toString('hex'));
  await writeFile(path, text);
  return path;
}

async function makeKey({ type = 'ed25519', passphrase = '', format = [], authorised = false } = {}) {
  const path = join(lab.dir, randomBytes(4).toString('hex'));
  execFileSync('ssh-keygen', ['-q', '-a', '1', '-t', type, '-N', passphrase, ...format, '-f', path]);
  const publicKey = await readFile(`${path}.pub`, 'utf8');
  if (authorised) await host.sh('cat >>~ops/.ssh/authorized_keys', { stdin: publicKey });
  return { path, publicKey };
}

async function startAgent(keys) {
  const socket = join(lab.dir, randomBytes(4).toString('hex'));
  const agent = spawn('ssh-agent', ['-D', '-a', socket], { stdio: 'ignore' });
  onTestFinished(() => void agent.kill());
  await eventually(() => expect(existsSync(socket)).toBe(true));
  execFileSync('ssh-add', ['-q', ...keys], { env: { ...process.env, SSH_AUTH_SOCK: socket } });
  return `-o IdentityAgent=${socket}`;
}

describe('a session', () => {
  test.each([
    { sh: 'dash', swap: 'true' },
    { sh: 'bash', swap: 'ln -sf bash /bin/sh' },
    { sh: 'BusyBox', swap: 'ln -sf /srv/bin/busybox /bin/sh; ln -s /srv/bin/busybox /usr/local/bin/head' },
  ])('in $sh carries any bytes, outlives bad scripts and timeouts, and clears up', async ({ swap }) => {
    await host.sh(swap);
    onTestFinished(() => host.sh('ln -sf dash /bin/sh; rm -f /usr/local/bin/head'));
    const connections = connect();
    const shell = connections.shell(login(), ROOT);
    await carriesAnyBytes(shell);
    const run = (text, more = {}) => shell.run({ script: new Script(text), ...more });
    const [small, big] = [Buffer.concat([Buffer.from('-%'), randomBytes(5000)]), randomBytes(5_000_000)];
    const [echoed, broken, summed, slow, strict] = await Promise.all([
      run('cat', { stdin: small }),
      run('if ('),
      run('sha256sum', { stdin: { file: await file(big) } }),
      failure(run('sleep 613; true', { timeoutSeconds: 0.2 })),
      run('set -e; id -un; false; echo on'),
    ]);
    expect(echoed.stdout).toEqual(small);
    expect(broken.status).toBe(2);
    expect(`${summed.stdout}`).toContain(createHash('sha256').update(big).digest('hex'));
    expect(slow.message).toContain('did not finish within 0.2 s');
    expect([strict.status, `${strict.stdout}`]).toEqual([1, 'root\n']);
    await connections.close();
    expect(await host.sh('ps -eo args')).not.toContain('sleep 613');
    await eventually(async () => expect(await leftovers()).toBe(''));
  });

  test('shows no script, payload or password in an argument list', async () => {
    const shell = connect().shell(login({ user: 'guarded' }), { ...ROOT, password: lab.sudoPassword });
    const processes = await output(shell, 'ps -eww -o args # hush-script', { stdin: 'hush-payload' });
    expect(processes).toContain('sudo -H -S');
    expect(processes).not.toMatch(new RegExp(`hush|${lab.sudoPassword}`));
  });

  test('does not pass off output that a full disk cut short', async () => {
    await host.sh('mount -t tmpfs -o size=64k tmpfs /tmp');
    onTestFinished(() => host.sh('umount -l /tmp'));
    const shell = connect().shell(login());
    await expect(output(shell, 'seq 100000; true')).rejects.toThrow('Cannot write temporary files on tick');
    await expect(output(shell, 'true', { stdin: 'echo\n'.repeat(50_000) })).rejects.toThrow('No space left');
  });

  test('explains an account without a shell', () =>
    expect(whoami({ user: 'shut' })).rejects.toThrow(/did not start: This account is currently not available/));
});

describe('sudo', () => {
  test.each([
    { when: 'rc files print', user: 'noisy', become: ROOT },
    { when: 'the password is not needed', user: 'noisy', become: { ...ROOT, password: 'exit' } },
    { when: 'the target is not root', user: 'ops', become: { user: 'nobody' } },
  ])('works when $when', async ({ user, become }) => {
    expect(await whoami({ user }, become)).toBe(become.user);
  });

  test.each([
    { when: 'no password is given', user: 'guarded', become: ROOT, remedy: '-K' },
    { when: 'it wants a terminal', user: 'seated', become: ROOT, remedy: '!requiretty' },
    { when: 'the user is unknown', user: 'ops', become: { user: 'no one' }, remedy: 'become_user' },
    { when: 'sudoers has no rule', user: 'typist', become: { ...ROOT, password: 'typed' }, remedy: 'in sudoers' },
  ])('fails with a remedy when $when', async ({ user, become, remedy }) => {
    const error = await failure(whoami({ user }, become));
    expect(error).toBeInstanceOf(TaskError);
    expect(error).toMatchObject({ message: expect.stringContaining('tick'), remedy: expect.stringContaining(remedy) });
  });

  test('is given a wrong password once only', async () => {
    const shell = connect().shell(login({ user: 'guarded' }), { ...ROOT, password: 'wrong' });
    const error = await failure(output(shell, 'true'));
    expect(error.message).toBe('sudo on tick did not accept the password.');
    expect(await failure(output(shell, 'true'))).toBe(error);
  });

  test('may be missing if the login user is the one to become', async () => {
    await host.sh('mv /usr/bin/sudo /usr/bin/sudo.away');
    onTestFinished(() => host.sh('mv /usr/bin/sudo.away /usr/bin/sudo'));
    expect(await whoami({ user: 'root' }, ROOT)).toBe('root');
    expect((await failure(whoami({}, ROOT))).remedy).toContain('Install sudo');
  });
});

describe('a host key', () => {
  test('that is unknown is refused without a terminal, or on a no', async () => {
    const options = `-o UserKnownHostsFile=${await file('')}`;
    await expect(whoami({ options })).rejects.toThrow(/host key of tick .*SHA256:.* is not in known_hosts/);
    await expect(
      whoami(
        { options },
        undefined,
        connect(async () => 'no'),
      ),
    ).rejects.toThrow('was not accepted');
  });

  test('that is unknown is asked about once, and saved so that ssh finds it', async () => {
    const known = await file('# no final newline');
    const settings = { options: `-o UserKnownHostsFile=${known} -o HashKnownHosts=yes`, port: 2222 };
    const ask = vi.fn(async () => 'yes');
    const connections = connect(ask);
    const users = await Promise.all(
      ['ops', 'root'].map((user) => whoami({ ...settings, user }, undefined, connections)),
    );
    expect(users).toEqual(['ops', 'root']);
    const [, fingerprint] = (await host.sh('ssh-keygen -lf /etc/ssh/ssh_host_ed25519_key')).split(' ');
    expect(ask.mock.calls).toEqual([[expect.stringContaining(fingerprint), false]]);
    expect(`${execFileSync('ssh-keygen', ['-F', `[${host.address}]:2222`, '-f', known])}`).toMatch(/^\|1\|/m);
  });

  test.each(['no', 'accept-new'])('with StrictHostKeyChecking=%s may be new, but not changed', async (policy) => {
    const known = await file('\n');
    const options = `-o UserKnownHostsFile=${known} -o StrictHostKeyChecking=${policy}`;
    expect(await whoami({ options })).toBe('ops');
    expect(await readFile(known, 'utf8')).toContain(`${host.address} ssh-ed25519 `);
    await writeFile(known, `\n${host.address} ${(await makeKey()).publicKey}`);
    const error = await failure(whoami({ options }));
    expect(error.message).toContain(`differs from ${known}:2`);
    expect(error.remedy).toContain(`ssh-keygen -R ${host.address} -f ${known}`);
  });

  test('is found by its alias, in a second file, under a type that is not the first choice', async () => {
    const known = await file(`alias ${await host.sh('cat /etc/ssh/second_key.pub')}`);
    expect(await whoami({ options: `-o 'UserKnownHostsFile=/dev/null ${known}' -o HostKeyAlias=alias` })).toBe('ops');
  });

  test('that is listed without a port is good for any port, as in ssh', async () => {
    expect(await whoami({ port: 2222 })).toBe('ops');
  });

  test('that is revoked is refused', async () => {
    const revoked = await file(`@revoked ${await readFile(lab.knownHostsFile, 'utf8')}`);
    await expect(whoami({ options: `-o GlobalKnownHostsFile=${revoked}` })).rejects.toThrow(`revoked at ${revoked}:1`);
  });
});

describe('logging in', () => {
  test.each([
    { type: 'rsa', format: ['-b', '2048', '-m', 'PEM'] },
    { type: 'ecdsa', format: [] },
  ])('asks once for the passphrase of an $type key, until it is right', async ({ type, format }) => {
    const { path } = await makeKey({ type, format, passphrase: 'open sesame', authorised: true });
    await expect(whoami({ keyFile: path })).rejects.toThrow(`${path} needs a passphrase`);
    const ask = vi.fn().mockResolvedValueOnce('wrong').mockResolvedValue('open sesame');
    const connections = connect(ask);
    const users = await Promise.all(['a', 'b'].map((name) => whoami({ name, keyFile: path }, undefined, connections)));
    expect(users).toEqual(['ops', 'ops']);
    expect(ask).toHaveBeenCalledTimes(2);
  });

  test('does not ask for the passphrase of a key that the host does not want', async () => {
    const { path } = await makeKey({ passphrase: 'open sesame' });
    const ask = vi.fn();
    expect(await whoami({ keyFile: path, options: `-i ${lab.keyFile}` }, undefined, connect(ask))).toBe('ops');
    expect(ask).not.toHaveBeenCalled();
  });

  test('offers the named key first from a crowded agent', async () => {
    const crowd = await Promise.all(Array.from({ length: 7 }, () => makeKey()));
    const options = await startAgent([...crowd.map(({ path }) => path), lab.keyFile]);
    expect(await whoami({ options, keyFile: `${lab.keyFile}.pub` })).toBe('ops');
    await expect(whoami({ options, keyFile: crowd[0].path })).rejects.toThrow('too many keys were refused');
  });

  test('uses and forwards the agent, unless IdentitiesOnly is set', async () => {
    const agent = await startAgent([lab.keyFile]);
    const settings = { options: `${agent} -A`, keyFile: '/absent' };
    expect(await output(connect().shell(login(settings)), 'ssh-add -l')).toContain('ED25519');
    expect(await whoami({ ...settings, user: 'both', password: 'typed' })).toBe('both');
    await expect(whoami({ ...settings, options: `${agent} -o IdentitiesOnly=yes` })).rejects.toThrow(
      'Cannot log in to tick as ops: permission denied; there is no key or password to try; /absent does not exist.',
    );
  });

  test('takes a password, also by keyboard-interactive', async () => {
    const guarded = { user: 'guarded', keyFile: '/absent' };
    expect(await whoami({ ...guarded, password: lab.sudoPassword })).toBe('guarded');
    expect(await whoami({ ...guarded, user: 'typist', password: 'typed' })).toBe('typist');
    await expect(whoami({ ...guarded, password: 'wrong' })).rejects.toThrow('permission denied; tried the password');
  });
});

describe('ssh_config', () => {
  const config = (more) =>
    file(`${more}
Host *
  HostName ${host.address}
  User ops
  IdentityFile ${lab.keyFile}
  UserKnownHostsFile ${lab.knownHostsFile}`);
  const inner = (path, name = 'inner') => ({ name, transport: 'ssh', address: 'inner', sshArguments: `-F ${path}` });
  const INNER = 'Host inner\n HostName 127.0.0.1\n HostKeyAlias tick\n';

  test('leads through a chain of jump hosts, which the hosts behind them share', async () => {
    const path = await config(`${INNER} ProxyJump noisy@first,seated@second:22`);
    const connections = connect();
    const shells = ['a', 'b', 'c'].map((name) => connections.shell(inner(path, name)));
    for (const from of await Promise.all(shells.map((shell) => output(shell, 'echo $SSH_CLIENT')))) {
      expect(from).toMatch(/^127\.0\.0\.1 /);
    }
    expect(await host.sh('ps -eo args | grep -cE "^sshd[^ ]*: (noisy|seated)$"')).toBe('2');
  });

  test('leads through a ProxyCommand', async () => {
    const path = await config(`${INNER} ProxyCommand ssh -F ${await config('')} -W %h:%p outer`);
    expect(await output(connect().shell(inner(path)), 'echo $SSH_CLIENT')).toMatch(/^127\.0\.0\.1 /);
  });

  test.each([
    {
      when: 'is not known',
      more: 'ProxyJump j\nHost j\n HostKeyAlias j',
      message: /reach inner.*key of the jump host j/,
    },
    { when: 'finds no sshd', more: 'ProxyJump j\n Port 9', message: /inner .*the jump host j could not reach it/ },
    { when: 'is in a loop', more: 'ProxyJump j\nHost j\n ProxyJump inner', message: /more than 8 jumps/ },
  ])('says so when a jump host $when', async ({ more, message }) => {
    await expect(output(connect().shell(inner(await config(`${INNER} ${more}`))), 'true')).rejects.toThrow(message);
  });
});

describe('the link', () => {
  test('that cannot be made is tried once, until a reset', async () => {
    const connections = connect();
    const attempt = () => failure(whoami({ port: 9 }, undefined, connections));
    const error = await attempt();
    expect(error).toBeInstanceOf(UnreachableError);
    expect(error.message).toBe(`Cannot connect to tick (${host.address} port 9): the connection was refused.`);
    expect(await attempt()).toBe(error);
    await connections.reset(login({ port: 9 }));
    expect(await attempt()).not.toBe(error);
  });

  test('is made for more logins at once than sshd lets wait', async () => {
    const connections = connect();
    const logins = Array.from({ length: 40 }, (_, index) => whoami({ name: `${index}` }, undefined, connections));
    expect(new Set(await Promise.all(logins))).toEqual(new Set(['ops']));
  });

  test('that falls silent fails its request, which is not replayed, and is opened again', async () => {
    const shell = connect().shell(login({ options: '-o ServerAliveInterval=1 -o ServerAliveCountMax=1' }), ROOT);
    const lost = failure(output(shell, 'echo once >>/run/count; until [ -e /run/go ]; do sleep 0.1; done'));
    await eventually(() => host.sh('test -e /run/count'));
    await host.cutOff();
    const [error, unanswered] = await Promise.all([lost, failure(whoami({ timeoutSeconds: 1 }))]);
    await host.reconnect();
    expect(error).toBeInstanceOf(UnreachableError);
    expect(error.message).toMatch(/to tick was lost: it was silent for 2 s.*unknown/);
    expect(unanswered.message).toContain('no answer within 1 s');
    expect(await output(shell, 'touch /run/go; cat /run/count')).toBe('once\n');
  });

  test('that drops leaves no folder behind', async () => {
    await host.sh('rm -rf /tmp/.baton-*');
    const shell = connect().shell(login());
    await expect(output(shell, 'kill -9 $PPID; sleep 0.2')).rejects.toThrow(UnreachableError);
    await eventually(async () => expect(await leftovers()).toBe(''));
  });

  test('keeps no process alive after close, whatever state it is in', async () => {
    const logins = [
      login(),
      login({ options: `-o 'ProxyCommand=sleep 600'`, timeoutSeconds: 600 }),
      { ...login(), transport: 'local' },
    ];
    const program = `
      import { Connections } from './runner/connection/connections.ts';
      import { sh } from './runner/connection/script.ts';
      const connections = new Connections({ warn() {} });
      const shells = ${JSON.stringify(logins)}.map((login) => connections.shell(login));
      const started = shells.map((shell) => shell.run({ script: sh\`true\` }).catch(() => {}));
      const waits = Promise.allSettled(shells.map((shell) => shell.run({ script: sh\`sleep 600\` })));
      await started[0];
      await connections.close();
      console.log((await waits).map(({ status }) => status).join());`;
    const words = ['--import', 'tsx', '--input-type=module', '-e', program];
    expect(`${execFileSync(process.execPath, words, { timeout: 25_000 })}`).toBe('rejected,rejected,rejected\n');
  });
});
