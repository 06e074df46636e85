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
});
