- name: Set the join address and the token
  k3s_join_address: { stage: joining }

- import_tasks: files.yml

- import_tasks: binary.yml
