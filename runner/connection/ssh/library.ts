// ssh2 is CommonJS, and Node finds only some of its names; this is also the one place that loads it.
import ssh2 from 'ssh2';

export const { BaseAgent, Client, OpenSSHAgent } = ssh2;
export const { parseKey } = ssh2.utils;
