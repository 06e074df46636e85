import protobuf from 'protobufjs/light.js';

const id = (field: number) => ({ type: 'uint64', id: field });
const text = (field: number) => ({ type: 'string', id: field });
const repeated = (type: string, field: number) => ({ rule: 'repeated', type, id: field });

/** The few fields that Baton needs of etcd's API and of its write-ahead log. */
const root = protobuf.Root.fromJSON({
  nested: {
    Empty: { fields: {} },
    Id: { fields: { id: id(1) } },
    Key: { fields: { key: text(1) } },
    Lifetime: { fields: { seconds: { type: 'int64', id: 1 } } },
    Status: { fields: { version: text(2), leader: id(4), index: id(5), errors: repeated('string', 8) } },
    Member: {
      fields: {
        id: id(1),
        name: text(2),
        peerUrls: repeated('string', 3),
        clientUrls: repeated('string', 4),
        learner: { type: 'bool', id: 5 },
      },
    },
    Members: { fields: { members: repeated('Member', 2) } },
    WalMetadata: { fields: { memberId: id(1), clusterId: id(2) } },
    WalRecord: { fields: { metadata: { type: 'WalMetadata', id: 3 } } },
  },
});

export interface Messages {
  Empty: object;
  Id: { id: string };
  Key: { key: string };
  Lifetime: { seconds: number };
  Status: { version: string; leader: string; index: string; errors: string[] };
  Members: { members: { id: string; name: string; peerUrls: string[]; clientUrls: string[]; learner: boolean }[] };
  WalRecord: { metadata: { memberId: string; clusterId: string } | null };
}

export function encode<Name extends keyof Messages>(name: Name, message: Messages[Name]): Uint8Array {
  const type = root.lookupType(name);
  return type.encode(type.fromObject(message)).finish();
}

export function decode<Name extends keyof Messages>(name: Name, bytes: Uint8Array): Messages[Name] {
  const type = root.lookupType(name);
  return type.toObject(type.decode(bytes), { longs: String, defaults: true }) as Messages[Name];
}
