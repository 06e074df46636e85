import type { Script } from '../../connection/script.ts';
import { fetchScript, parseUrl, publicUrl } from '../commands/download/request.ts';
import type { TaskContext } from '../module.ts';
import { runStep } from '../steps.ts';

export function isUrl(text: string): boolean {
  return /^[a-z]+:\/\/\S+$/.test(text);
}

/** A path, or a URL without its credentials. */
export function shown(source: string): string {
  return isUrl(source) ? publicUrl(parseUrl(source)) : source;
}

/** Prints what is at a URL. */
export function downloadScript(url: string, validate_certs = true): Script {
  return fetchScript(parseUrl(url), { timeout: 30, validate_certs, use_proxy: true, force_basic_auth: false });
}

/** The host fetches it: the controller may be on another network. */
export function download(url: string, { shell }: TaskContext, validate_certs = true): Promise<Buffer> {
  return runStep(shell, { summary: `download ${shown(url)}`, script: downloadScript(url, validate_certs) });
}
