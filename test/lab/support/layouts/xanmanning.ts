import {
  BIN,
  COMPANIONS,
  CONFIG,
  DOMAIN,
  file,
  type Leavings,
  linksTo,
  type Place,
  placeholder,
  UNITS,
  unitFile,
} from './layout.ts';

const TOKEN_FILE = '/etc/rancher/k3s/cluster-token';

/** The xanmanning.k3s role. Every host gets the first server's token, agents and that server itself included. */
export function xanmanning({ role, first, version, fullToken }: Place): Leavings {
  const binary = `${BIN}/k3s-${version}`;
  const command = {
    first: `server --config ${CONFIG}`,
    server: `server --server ${first.url} --config ${CONFIG} --token-file ${TOKEN_FILE}`,
    agent: `agent --server ${first.url} --token-file ${TOKEN_FILE} --config ${CONFIG}`,
  }[role];
  const type = role === 'agent' ? 'exec' : 'notify';
  const config = [
    ...(role === 'first' ? ['cluster-init: true'] : []),
    ...(role === 'agent' ? [] : [`cluster-domain: ${DOMAIN}`, 'disable:', '- traefik']),
    'node-label:',
    '- origin=xanmanning',
  ];
  return {
    service: 'k3s',
    binary,
    links: linksTo(binary, ['k3s', ...COMPANIONS]),
    files: {
      [`${UNITS}/k3s.service`]: unitFile(type, [`Environment=NO_PROXY="${DOMAIN}"`], `${command} `),
      [CONFIG]: file('644', ['---', '', ...config, '']),
      ...(fullToken && { [TOKEN_FILE]: file('600', [fullToken]) }),
      [`${BIN}/k3s-killall.sh`]: placeholder('700'),
      [`${BIN}/k3s-uninstall.sh`]: placeholder('700'),
    },
    afterStart: `mkdir ${CONFIG}.d; [ -e ${TOKEN_FILE} ] || install -m 600 /var/lib/rancher/k3s/server/token ${TOKEN_FILE}`,
  };
}
