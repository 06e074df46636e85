import { sh } from '../../connection/script.ts';

/** For curl. etcd listens on 127.0.0.1, or on ::1 alone where the Services' first range is IPv6. */
export const eitherLoopback = (port: number) => sh`--resolve ${`localhost:${port}:127.0.0.1,[::1]`}`;
