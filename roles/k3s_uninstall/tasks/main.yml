# Ends the whole cluster, once confirmed. With --limit it is a guarded shrink.
- name: Observe the cluster, plan and guard
  k3s_plan: { operation: uninstall }
  register: k3s_plan

- import_role: { name: k3s, tasks_from: apply }
