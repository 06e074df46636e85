# Fetches the kubeconfig, and changes nothing on the hosts.
- name: Observe the cluster, plan and guard
  k3s_plan: { operation: kubeconfig }
  register: k3s_plan

- import_role: { name: k3s, tasks_from: apply }
