import { parse } from 'yaml';
import { type Config, type Host, PATHS } from './world.ts';

const parsed = new Map<string, Config>();

function read(text: string): Config {
  if (!parsed.has(text)) parsed.set(text, parse(text) ?? {});
  return parsed.get(text) as Config;
}

const configFiles = (host: Host) => Object.keys(host.files).filter((path) => /^\/etc\/.*\.yaml$/.test(path));

const merged = new WeakMap<object, Config>();

/** The config file, then the drop-ins by name. The last value wins. A write replaces `host.files` as a whole. */
export function configOf(host: Host): Config {
  const texts = () =>
    configFiles(host)
      .sort()
      .map((path) => read(host.files[path]));
  if (!merged.has(host.files)) merged.set(host.files, Object.assign({}, ...texts()));
  return merged.get(host.files) as Config;
}

export function writeFile(host: Host, path: string, text: string): void {
  host.files = { ...host.files, [path]: text };
}

/** The address in `server:`, if there is one. */
export const joinAddress = (config: Config) => addressInUrl(String(config.server ?? ''));

export const addressInUrl = (url: string) => /^https:\/\/([^:]+):\d+$/.exec(url)?.[1];

export function tokenOf(host: Host, config: Config): { ca?: string; password: string } | undefined {
  const token = host.files[String(config['token-file'])]?.trim();
  if (!token) return undefined;
  const [, ca, password] = /^K10([0-9a-f]{64})::server:(.*)$/.exec(token) ?? [];
  return { ca, password: password ?? token };
}

export const lacksEtcd = (config: Config | undefined) => config?.['disable-etcd'] === true;

export const lacksApi = (config: Config | undefined) => config?.['disable-apiserver'] === true;

/** The address in kube-vip's manifest, if the host has one. */
export const kubeVipAddress = ({ files }: Host) =>
  /name: address\s+value: "?([\d.]+)/.exec(files[PATHS.kubeVip] ?? '')?.[1];

export const criticalSettings = (config: Config) =>
  ['cluster-cidr', 'cluster-domain', 'disable-cloud-controller'].map((key) => config[key]).join();

const AGENT_FLAGS = ['server', 'token-file', 'node-ip', 'node-name', 'node-label', 'kubelet-arg'];

/** A server skips the keys that it does not know. An agent does not. */
export const unknownAgentFlag = (config: Config) => Object.keys(config).find((key) => !AGENT_FLAGS.includes(key));
