# The order of every operation. The plan only fills the lists of hosts; a phase with an empty list does nothing.
- vars:
    k3s_host: "{{ k3s_plan.hosts[inventory_hostname] }}"
  block:
    - name: Fetch new binaries before anything restarts
      include_role: { name: k3s_install, tasks_from: binary }
      for_hosts: "{{ k3s_plan.stage }}"

    - name: Write the backup
      k3s_backup: {}
      when: k3s_plan.backup

    - name: Migrate a single server
      include_tasks: migrate.yml
      for_hosts: "{{ k3s_plan.migrate }}"

    - name: For a recovery or a restore, stop all servers but one
      include_role: { name: k3s_recover, tasks_from: set-aside }
      for_hosts: "{{ k3s_plan.set_aside }}"

    - name: Reset the server that survives
      include_role: { name: k3s_recover, tasks_from: reset }
      for_hosts: "{{ k3s_plan.reset }}"

    - name: Restore the backup on one server
      include_role: { name: k3s_restore, tasks_from: restore }
      for_hosts: "{{ k3s_plan.restore }}"

    - name: Start the servers that are down, all at once
      include_tasks: update.yml
      for_hosts: "{{ k3s_plan.start }}"

    - name: Clear the way for a new cluster
      include_role: { name: k3s_uninstall, tasks_from: wipe }
      for_hosts: "{{ k3s_plan.wipe if k3s_plan.found else [] }}"

    - name: Found the cluster
      include_tasks: first-server.yml
      for_hosts: "{{ k3s_plan.found }}"

    - name: With split roles, start a control plane
      include_tasks: first-server.yml
      for_hosts: "{{ k3s_plan.first_api }}"

    - name: Wait for the Nodes that could not register before
      include_tasks: ready.yml
      for_hosts: "{{ k3s_plan.awaiting_api }}"

    - name: Plan again, now that the servers run
      k3s_plan: {}
      register: k3s_plan

    - name: Take a snapshot before the servers change
      k3s_snapshot: { name: baton }
      when: k3s_plan.snapshot

    - name: Wipe the hosts that need no removal from a cluster
      include_role: { name: k3s_uninstall, tasks_from: wipe }
      for_hosts: "{{ [] if k3s_plan.found else k3s_plan.wipe }}"

    - name: Hand off and repoint, a new primary before the rest
      include_role: { name: k3s_handoff, tasks_from: repoint }
      for_hosts: "{{ k3s_plan.repoint }}"
      serial: [1, 100%]
      vars: { k3s_stage: first }

    - name: Keep the kubeconfig up to date
      k3s_kubeconfig: {}

    - name: Take out dead, reimaged and replaced nodes
      include_role: { name: k3s_shrink, tasks_from: remove }
      for_hosts: "{{ k3s_plan.evict }}"
      serial: 1

    - name: Join servers, one at a time
      include_role: { name: k3s_extend, tasks_from: join }
      for_hosts: "{{ k3s_plan.join_servers }}"
      serial: 1

    - name: Update servers, one at a time and the etcd leader last
      include_tasks: update.yml
      for_hosts: "{{ k3s_plan.update_servers }}"
      serial: 1

    - name: Fetch the kubeconfig again, since a restart may renew it
      k3s_kubeconfig: { renewed: true }
      when: k3s_plan.update_servers or k3s_plan.join_servers

    - name: Join agents
      include_role: { name: k3s_extend, tasks_from: join }
      for_hosts: "{{ k3s_plan.join_agents }}"

    - name: Update agents, one before the rest
      include_tasks: update.yml
      for_hosts: "{{ k3s_plan.update_agents }}"
      serial: [1, 25%]

    - name: Remove live nodes, one at a time
      include_role: { name: k3s_shrink, tasks_from: remove }
      for_hosts: "{{ k3s_plan.leave }}"
      serial: 1

    - name: Let the last server stand alone, and move agents to a new kube-vip
      include_role: { name: k3s_handoff, tasks_from: repoint }
      for_hosts: "{{ k3s_plan.repoint_last }}"
      vars: { k3s_stage: last }

    - name: Stop the hosts that are to rest
      include_tasks: stop.yml
      for_hosts: "{{ k3s_plan.stop }}"

    - name: Keep the login user's kubeconfig on the servers in step
      include_role: { name: k3s_install, tasks_from: user-kubectl }
      for_hosts: "{{ k3s_plan.hosts | dict2items | selectattr('value.in_limit') | rejectattr('value.state', '==', 'unknown') | map(attribute='key') }}"
      when: user_kubectl | default(false) | bool

    - name: Report the hosts that were left out
      include_tasks: unreachable.yml
      for_hosts: "{{ k3s_plan.unreachable }}"
