import { requestJson } from '../system/http.ts';

const base64 = (bytes) => Buffer.from(bytes).toString('base64');

/** Keys and values through an etcd JSON gateway, which `call` posts to. */
export const keyValues = (call) => ({
  /** `prefix` ends in a slash, and the digit 0 is the next character. */
  async list(prefix) {
    const range = { key: base64(prefix), range_end: base64(prefix.replace(/\/$/, '0')) };
    const { kvs = [] } = await call('kv/range', range, 30_000);
    return kvs.map(({ key, value = '' }) => ({
      key: Buffer.from(key, 'base64').toString(),
      value: Buffer.from(value, 'base64'),
    }));
  },
  put: (key, value) => call('kv/put', { key: base64(key), value: base64(value) }, 30_000),
  /** Whether this call made the key, which is left empty. */
  async claim(key) {
    const compare = [{ key: base64(key), target: 'CREATE', create_revision: 0 }];
    return (await call('kv/txn', { compare, success: [{ request_put: { key: base64(key) } }] }, 30_000)).succeeded;
  },
});

/** The same for an etcd that has no TLS. */
export const keyValuesAt = (url) =>
  keyValues((route, json, timeoutMs) => requestJson(`${url}/v3/${route}`, { json, timeoutMs }));
