// get.k3s.io, run by hand and by k3sup.
import {
  BIN,
  CHOSEN_TOKEN,
  COMPANIONS,
  DOMAIN,
  file,
  type Leavings,
  linksTo,
  type Place,
  placeholder,
  UNITS,
  unitFile,
} from './layout.ts';

/** What the installer leaves when given `args`. `environment` holds the lines of its env file. */
export function installer({ role }: Place, args: string[], environment: string[]): Leavings {
  const [command, service] = role === 'agent' ? ['agent', 'k3s-agent'] : ['server', 'k3s'];
  const unit = `${UNITS}/${service}.service`;
  const sources = ['/etc/default/%N', '/etc/sysconfig/%N', `${unit}.env`].map((path) => `EnvironmentFile=-${path}`);
  // Every argument has a line of its own. The last ends in a backslash too, and an empty line follows.
  const lines = ['', `    ${command}`, ...args.map((argument) => `\t'${argument}'`)];
  return {
    service,
    binary: `${BIN}/k3s`,
    links: linksTo('k3s', COMPANIONS),
    files: {
      [unit]: unitFile('notify', sources, `${lines.join(' \\\n').trimStart()} \\\n`),
      [`${unit}.env`]: file('600', environment),
      [`${BIN}/k3s-killall.sh`]: placeholder('755'),
      [`${BIN}/${service}-uninstall.sh`]: placeholder('755'),
    },
  };
}

/** The installer copies its own environment, quoted as the shell prints it. */
const exported = (variables: Record<string, string | false | undefined>) =>
  Object.entries({ ...variables, NO_PROXY: DOMAIN }).flatMap(([name, value]) => (value ? [`${name}='${value}'`] : []));

export function official(place: Place): Leavings {
  const { role, first } = place;
  const settings = ['--disable=traefik', `--cluster-domain=${DOMAIN}`];
  const args = { first: ['--cluster-init', ...settings], server: ['--server', first.url, ...settings], agent: [] }[
    role
  ];
  const environment = exported({ K3S_TOKEN: CHOSEN_TOKEN, K3S_URL: role === 'agent' && first.url });
  return installer(place, [...args, '--node-label', 'origin=official'], environment);
}

/** k3sup lets the first server make up a token, and hands that to every other host. */
export function k3sup(place: Place): Leavings {
  const { role, first, fullToken } = place;
  const settings = ['--disable', 'traefik', '--cluster-domain', DOMAIN];
  const args = {
    first: ['--cluster-init', '--tls-san', first.address, ...settings],
    server: ['--server', first.url, ...settings],
    agent: [],
  }[role];
  const environment = exported(role === 'first' ? {} : { K3S_TOKEN: fullToken, K3S_URL: first.url });
  return installer(place, [...args, '--node-label', 'origin=k3sup'], environment);
}
