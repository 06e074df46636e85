# Brings the cluster back from an archive, on its own hosts or on empty ones.
- name: Observe the cluster, plan and guard
  k3s_plan: { operation: restore }
  register: k3s_plan

- import_role: { name: k3s, tasks_from: apply }
