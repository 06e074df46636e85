import { homedir } from 'node:os';

export const expandHome = (path: string) => path.replace(/^~(?=\/|$)/, homedir);
