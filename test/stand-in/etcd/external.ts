import { request } from '../system/http.ts';
import { unsupported, wrap } from '../system/log.ts';
import { keyValuesAt } from './key-values.ts';

/** An etcd that somebody else runs. `endpoint` may list several members, with commas between. */
export async function connectExternal(endpoint) {
  const urls = endpoint.split(',');
  if (!urls.every((url) => url.startsWith('http://')))
    throw unsupported('external datastores other than etcd over http');
  const answering = await Promise.any(urls.map((url) => request(`${url}/health`).then(() => url)))
    .catch(({ errors }) => Promise.reject(errors[0]))
    .catch(wrap('failed to bootstrap cluster data'));
  return { ...keyValuesAt(answering), flags: { 'etcd-servers': endpoint } };
}
