import { splitWords } from '../../connection/words.ts';

export type Variable = [name: string, value: string];

/** What follows K3S_ in the name of a variable, and the key that it stands for. */
const KEYS: Record<string, string> = {
  URL: 'server',
  TOKEN: 'token',
  TOKEN_FILE: 'token-file',
  CLUSTER_INIT: 'cluster-init',
  CONFIG_FILE: 'config',
  AGENT_TOKEN: 'agent-token',
  AGENT_TOKEN_FILE: 'agent-token-file',
  DATA_DIR: 'data-dir',
  DATASTORE_ENDPOINT: 'datastore-endpoint',
  DATASTORE_CAFILE: 'datastore-cafile',
  DATASTORE_CERTFILE: 'datastore-certfile',
  DATASTORE_KEYFILE: 'datastore-keyfile',
  KUBECONFIG_MODE: 'write-kubeconfig-mode',
  KUBECONFIG_OUTPUT: 'write-kubeconfig',
  NODE_NAME: 'node-name',
};

export function keyOfVariable(name: string, program: string): string | undefined {
  const prefix = `${program.toUpperCase()}_`;
  return name.startsWith(prefix) ? KEYS[name.slice(prefix.length)] : undefined;
}

/** A line of an EnvironmentFile. Within double quotes systemd unescapes just these four characters. */
export const environmentLine = (name: string, value: string) => `${name}="${value.replace(/["\\`$]/g, '\\$&')}"\n`;

export function parseEnvironmentFile(text: string): Variable[] {
  return Array.from(text.matchAll(/^\s*([A-Za-z_]\w*)=(.*?)\s*$/gm), ([, name = '', value = '']) => [
    name,
    /^["']/.test(value) ? splitWords(value).join(' ') : value,
  ]);
}
