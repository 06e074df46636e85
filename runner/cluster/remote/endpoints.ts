import { sh } from '../../connection/script.ts';
import type { Shell } from '../../connection/shell.ts';
import { TaskError } from '../../source/errors.ts';
import { caHash } from '../identity.ts';
import { isPinned } from '../release.ts';
import { mustRun } from './run.ts';

/** The certificate is only compared. Nothing is trusted or sent on the strength of it. */
export async function caAt(shell: Shell, url: string): Promise<string> {
  const script = sh`curl -q -gfsS --insecure --noproxy '*' --max-time 5 --url ${url}/cacerts`;
  const certificate = await mustRun(shell, `reach ${url}`, { script, timeoutSeconds: 30 });
  if (!certificate.includes('BEGIN CERTIFICATE')) throw new TaskError(`${url} answers, but not as a cluster.`);
  return caHash(certificate);
}

/** A channel redirects to the page of its current release. */
export async function versionInChannel(shell: Shell, channelsUrl: string, channel: string): Promise<string> {
  const url = `${channelsUrl}/v1-release/channels/${channel}`;
  const script = sh`curl -q -fsS --max-time 20 -o /dev/null -w '%{redirect_url}' --url ${url}`;
  const { stdout, stderr } = await shell.run({ script, timeoutSeconds: 60 });
  const version = (stdout.toString().split('/').pop() ?? '').replace(/%2B/gi, '+');
  if (isPinned(version)) return version;
  throw new TaskError(
    `Could not look up the channel "${channel}": ${stderr.toString().trim() || 'it names no release'}`,
    {
      remedy: 'Set k3s_release_version to an exact version, or k3s_binary to a file.',
    },
  );
}
