import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { sha256 } from './config/token.ts';
import { ADMIN_KUBECONFIG, CONTAINERD_SOCKET, tool } from './system/paths.ts';

/** The shell runs this and never gets past it; to Node it is a string and a comment. So `kubectl` starts no Node. */
function shellDispatch(version) {
  const commit = /\+k3s-(\w{8})$/.exec(version)?.[1] ?? sha256(version).slice(0, 8);
  const about = `'k3s version ${version} (${commit})' 'go version go1.24.11'`;
  const kubeconfig = `[ -n "$KUBECONFIG" ] || [ ! -e ${ADMIN_KUBECONFIG} ] || export KUBECONFIG=${ADMIN_KUBECONFIG}`;
  return [
    `case \${0##*/} in kubectl|crictl|ctr) set -- "\${0##*/}" "$@";; esac`,
    `case $1 in --version|-v) printf '%s\\n' ${about}; exit;; esac`,
    `case $1 in kubectl) shift; ${kubeconfig}; exec ${tool('kubectl')} "$@";; esac`,
    `case $1 in ctr) shift; exec ${tool('ctr')} -a ${CONTAINERD_SOCKET} -n k8s.io "$@";; esac`,
    `exec ${tool('node')} -- "$0" "$@"`,
  ];
}

/** Bundles the stand-in into one executable that reports `version`, and returns its path. */
export async function buildStandIn(version: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL('main.ts', import.meta.url))],
    bundle: true,
    platform: 'node',
    format: 'cjs',
    write: false,
    define: { 'process.env.STAND_IN_VERSION': JSON.stringify(version) },
  });
  const program = `#!/bin/sh\n':' //; ${shellDispatch(version).join('; ')}\n${outputFiles[0].text}`;
  const folder = join(tmpdir(), 'baton-stand-in', sha256(program).slice(0, 16));
  const path = join(folder, 'k3s');
  if (existsSync(path)) return path;

  // Test files build at the same time; a rename shows each of them a whole file or none.
  const draft = join(folder, randomUUID());
  await mkdir(folder, { recursive: true });
  await writeFile(draft, program, { mode: 0o755 });
  await rename(draft, path);
  return path;
}
