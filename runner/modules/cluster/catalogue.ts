import type { Catalogue } from '../module.ts';

export const clusterModules: Catalogue = {
  etcd_member: async () => (await import('./etcd-member.ts')).etcdMember,
  k3s_backup: async () => (await import('./backup.ts')).k3sBackup,
  k3s_datastore: async () => (await import('./datastore.ts')).k3sDatastore,
  k3s_files: async () => (await import('./files.ts')).k3sFiles,
  k3s_join_address: async () => (await import('./join-address.ts')).k3sJoinAddress,
  k3s_kubeconfig: async () => (await import('./kubeconfig.ts')).k3sKubeconfig,
  k3s_node: async () => (await import('./node.ts')).k3sNode,
  k3s_plan: async () => (await import('./plan.ts')).k3sPlan,
  k3s_service: async () => (await import('./service.ts')).k3sService,
  k3s_snapshot: async () => (await import('./snapshot.ts')).k3sSnapshot,
  k3s_status: async () => (await import('./status.ts')).k3sStatus,
  k3s_wipe: async () => (await import('./wipe.ts')).k3sWipe,
};
