# Makes another server the primary. Nothing restarts.
- name: Observe the cluster, plan and guard
  k3s_plan: { operation: handoff }
  register: k3s_plan

- import_role: { name: k3s, tasks_from: apply }
