# Founds the cluster if none exists, and joins the hosts that are missing. Members are not reconfigured.
- name: Observe the cluster, plan and guard
  k3s_plan: { operation: install }
  register: k3s_plan

- import_role: { name: k3s, tasks_from: apply }
