# baton run playbooks/prepare.yml -i inventory.yml
- name: Prepare the hosts for k3s
  hosts: "{{ k3s_cluster_group | default('k3s_cluster' if 'k3s_cluster' in groups else 'all') }}"
  gather_facts: false
  strategy: linear
  roles:
    - role: k3s_prepare
      k3s_prepare_cluster: "{{ groups[k3s_cluster_group | default('k3s_cluster')] | default(groups.all) }}"
