import { log } from '../system/log.ts';
import { peerUrl } from './client.ts';

export const ETCD_ROLE = 'node-role.kubernetes.io/etcd';
const NAME = 'etcd.k3s.cattle.io/node-name';
const ADDRESS = 'etcd.k3s.cattle.io/node-address';
const REMOVE = 'etcd.k3s.cattle.io/remove';
const REMOVED = 'etcd.k3s.cattle.io/removed-node-name';

export const memberAnnotations = (name, address) => ({ [NAME]: name, [ADDRESS]: address });

/** The Node controller that removes the member of a Node that is deleted, or annotated for it. */
export function memberRemoval(etcd) {
  async function removeMember({ name: nodeName, annotations }) {
    const { [NAME]: name, [ADDRESS]: address } = annotations;
    if (!name) throw new Error(`node name annotation for node ${nodeName} not found`);
    if (!address) throw new Error(`node address annotation for node ${nodeName} not found`);
    const members = await etcd.members();
    const member = members.find((other) => other.name === name && other.peerURLs.includes(peerUrl(address)));
    if (!member) return;
    log.info(`Removing name=${name} id=${member.ID} address=${address} from etcd`);
    await etcd.remove(member.ID);
  }

  async function onRemove(node) {
    if (node.labels[ETCD_ROLE] && !node.annotations[REMOVED]) await removeMember(node);
  }

  async function onChange(node) {
    const { [NAME]: name, [REMOVE]: requested, [REMOVED]: removed } = node.annotations ?? {};
    if (!node.labels[ETCD_ROLE] || requested !== 'true') return undefined;
    const rejoined = name && name !== removed;
    if (removed) return rejoined ? { annotations: { [REMOVE]: null, [REMOVED]: null } } : undefined;
    try {
      await removeMember(node);
    } catch (error) {
      if (!error.message.includes('not enough started members')) throw error;
      log.error(`etcd member removal rejected, clearing remove annotation: ${error.message}`);
      return { annotations: { [REMOVE]: null } };
    }
    return { annotations: { ...memberAnnotations(null, null), [REMOVED]: name } };
  }

  return { name: 'managed-etcd-controller', onRemove, onChange };
}
