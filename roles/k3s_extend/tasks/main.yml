# Joins the hosts that are missing. It never founds a cluster, and members are not reconfigured.
- name: Observe the cluster, plan and guard
  k3s_plan: { operation: extend }
  register: k3s_plan

- import_role: { name: k3s, tasks_from: apply }
