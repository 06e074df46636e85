import { type Script, sh } from '../../connection/script.ts';
import type { Shell } from '../../connection/shell.ts';
import { TaskError } from '../../source/errors.ts';
import { addressIn } from '../address.ts';
import { dataPaths } from '../distributions/paths.ts';
import { EtcdRefusal } from '../errors.ts';
import type { Etcd, EtcdStatus } from '../machine.ts';
import type { Member } from '../model.ts';
import { decode, encode, type Messages } from './etcd-messages.ts';
import { eitherLoopback } from './loopback.ts';

const OWN_MEMBER = 'https://localhost:2379';
const FRAME_HEADER = 5;
const READ_SECONDS = 3;
const WRITE_SECONDS = 15;

/** gRPC through `curl` on a server, so that the keys stay there and the controller needs only SSH. */
export class CurlEtcd implements Etcd {
  constructor(
    private readonly shell: Shell,
    private readonly dataDir: string,
    private readonly stop: Script,
    private readonly endpoint = OWN_MEMBER,
  ) {}

  async details(): Promise<Messages['Status']> {
    return decode('Status', await this.call('Maintenance/Status', encode('Empty', {}), READ_SECONDS));
  }

  async status(): Promise<EtcdStatus> {
    const { leader, index, version } = await this.details();
    return { leaderId: leader === '0' ? undefined : leader, index: Number(index), version };
  }

  async members(): Promise<Member[]> {
    const { members } = decode('Members', await this.call('Cluster/MemberList', encode('Empty', {}), READ_SECONDS));
    return members.map(({ id, name, peerUrls, clientUrls, learner }) => {
      return { id, name, learner, address: addressIn(peerUrls[0] ?? ''), clientUrl: clientUrls[0] };
    });
  }

  async proveQuorum(): Promise<void> {
    await this.call('KV/Range', encode('Key', { key: 'health' }), READ_SECONDS);
  }

  /** A lease goes through the log like any write, and leaves nothing behind when it runs out. */
  async proveWritable(): Promise<void> {
    await this.call('Lease/LeaseGrant', encode('Lifetime', { seconds: 10 }), READ_SECONDS);
  }

  async moveLeader(id: string): Promise<void> {
    await this.call('Maintenance/MoveLeader', encode('Id', { id }), WRITE_SECONDS);
  }

  async removeMember(id: string, thenStop: boolean): Promise<void> {
    await this.call('Cluster/MemberRemove', encode('Id', { id }), WRITE_SECONDS, thenStop ? this.stop : undefined);
  }

  private async call(method: string, message: Uint8Array, seconds: number, then = sh`:`): Promise<Buffer> {
    const tls = dataPaths(this.dataDir).etcdTls;
    const header = Buffer.alloc(FRAME_HEADER);
    header.writeUInt32BE(message.length, 1);
    // The body goes to stdout and the headers to stderr. An error is HTTP 200 too: only grpc-status tells.
    const script = sh`exec 3>&1
      headers=$(curl -q -gsS --http2 --noproxy '*' --max-time ${seconds} ${eitherLoopback(2379)} \
        --cacert ${tls}/server-ca.crt --cert ${tls}/client.crt --key ${tls}/client.key \
        -H 'content-type: application/grpc' -H 'te: trailers' --data-binary @- \
        -D /dev/fd/4 ${`${this.endpoint}/etcdserverpb.${method}`} 4>&1 >&3) || exit
      case $headers in *'grpc-status: 0'*) ${then} ;; *) printf '%s\n' "$headers" >&2; exit 1 ;; esac`;
    const reply = await this.shell.run({
      script,
      stdin: Buffer.concat([header, message]),
      timeoutSeconds: seconds + 60,
    });
    if (reply.status === 0) return reply.stdout.subarray(FRAME_HEADER);
    throw etcdFailure(this.endpoint, method, reply.stderr.toString());
  }
}

function etcdFailure(endpoint: string, method: string, stderr: string): TaskError {
  const said = /^grpc-message: (.*?)\r?$/m.exec(stderr)?.[1];
  if (said === undefined) return new TaskError(`etcd at ${endpoint} did not answer ${method}: ${stderr.trim()}`);
  const Failure = /timed out|deadline|stopped|leader changed/.test(said) ? TaskError : EtcdRefusal;
  return new Failure(`etcd answered ${method} with "${said}".`);
}
