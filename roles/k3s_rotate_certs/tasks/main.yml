# Renews the certificates, servers first and one at a time, and then the kubeconfig.
- name: Observe the cluster, plan and guard
  k3s_plan: { operation: rotate_certs }
  register: k3s_plan

- import_role: { name: k3s, tasks_from: apply }
