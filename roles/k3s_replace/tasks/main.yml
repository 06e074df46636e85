# Discards what the hosts in --limit hold, such as a rival cluster, and joins them again.
- name: Observe the cluster, plan and guard
  k3s_plan: { operation: replace }
  register: k3s_plan

- import_role: { name: k3s, tasks_from: apply }
