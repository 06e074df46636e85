# Drains and reboots the hosts, servers one at a time.
- name: Observe the cluster, plan and guard
  k3s_plan: { operation: reboot }
  register: k3s_plan

- import_role: { name: k3s, tasks_from: apply }
