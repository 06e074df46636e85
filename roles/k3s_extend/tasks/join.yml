- name: Clear etcd of failed joins
  etcd_member: { state: pruned }
  when: inventory_hostname in k3s_plan.join_servers

- import_role: { name: k3s_install, tasks_from: install }
