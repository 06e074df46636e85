# Takes the hosts in --limit out of the cluster and wipes them.
- name: Observe the cluster, plan and guard
  k3s_plan: { operation: shrink }
  register: k3s_plan

- import_role: { name: k3s, tasks_from: apply }
