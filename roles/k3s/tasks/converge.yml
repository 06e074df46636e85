- name: Observe the cluster, plan and guard
  k3s_plan: { operation: converge }
  register: k3s_plan

- import_tasks: apply.yml
