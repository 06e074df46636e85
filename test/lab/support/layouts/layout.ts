/** What a tool knows when it sets up one host. */
export type Place = {
  role: 'first' | 'server' | 'agent';
  first: { address: string; url: string };
  /** The first server is the only one. */
  alone: boolean;
  version: string;
  /** The first server's `server/token`, which does not exist until that has started. */
  fullToken?: string;
};

export type File = { text: string; mode: string };

/** What a tool leaves on one host. */
export type Leavings = {
  service: string;
  binary: string;
  /** Symbolic links, each with its target. */
  links: Record<string, string>;
  files: Record<string, File>;
  /** A script for what it does once the service runs. */
  afterStart?: string;
};

export const BIN = '/usr/local/bin';
export const CONFIG = '/etc/rancher/k3s/config.yaml';
export const UNITS = '/etc/systemd/system';
export const COMPANIONS = ['kubectl', 'crictl', 'ctr'];

/** The token of the layouts in which the user chooses one. */
export const CHOSEN_TOKEN = 'chosen-before-adoption';
export const DOMAIN = 'adopted.test';

export const file = (mode: string, lines: string[]): File => ({
  mode,
  text: lines.map((line) => `${line}\n`).join(''),
});

export const placeholder = (mode: string) =>
  file(mode, ['#!/bin/sh', 'echo "$0 is a placeholder of the lab, and does nothing" >&2; exit 1']);

export const linksTo = (target: string, names: string[]) =>
  Object.fromEntries(names.map((name) => [`${BIN}/${name}`, target]));

/** All four tools agree on a unit but for these settings. */
export const unitFile = (type: string, environment: string[], command: string) =>
  file('644', [
    '[Unit]',
    'Description=Lightweight Kubernetes',
    ...['Wants', 'After'].map((key) => `${key}=network-online.target`),
    '',
    '[Install]',
    'WantedBy=multi-user.target',
    '',
    '[Service]',
    `Type=${type}`,
    ...environment,
    'Restart=always',
    'RestartSec=5s',
    'TimeoutStartSec=0',
    'Delegate=yes',
    'KillMode=process',
    'LimitNOFILE=1048576',
    ...['LimitNPROC', 'LimitCORE', 'TasksMax'].map((key) => `${key}=infinity`),
    ...['br_netfilter', 'overlay'].map((module) => `ExecStartPre=-/sbin/modprobe ${module}`),
    `ExecStart=${BIN}/k3s ${command}`,
  ]);
