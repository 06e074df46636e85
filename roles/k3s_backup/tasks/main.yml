# Writes one archive from which the cluster can be restored.
- name: Observe the cluster, plan and guard
  k3s_plan: { operation: backup }
  register: k3s_plan

- import_role: { name: k3s, tasks_from: apply }
