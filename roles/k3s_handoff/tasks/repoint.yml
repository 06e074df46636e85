# k3s reads the address only when it starts, so nothing restarts.
- name: Set the join address and the primary
  k3s_join_address: { stage: "{{ k3s_stage }}" }
