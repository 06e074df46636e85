# Puts k3s on an empty host and starts it. Its join address decides whether it founds the cluster or joins it.
- name: Set the join address and the token
  k3s_join_address: { stage: joining }

- name: Write the config and the unit
  k3s_files: {}

- become: true
  become_user: root
  block:
    - name: Download the binary and check its SHA-256
      get_url:
        url: "{{ k3s_host.binary.url }}"
        checksum: "sha256:{{ k3s_host.binary.checksums }}"
        dest: "{{ k3s_host.binary.path }}"
        mode: "0755"
      when: k3s_host.binary.from == 'release'

    - name: Upload the binary
      copy:
        src: "{{ k3s_host.binary.file }}"
        dest: "{{ k3s_host.binary.path }}"
        mode: "0755"
      diff: false
      when: k3s_host.binary.from == 'controller'

- name: Start the service
  k3s_service: { state: started }

- name: Wait until the node is ready
  k3s_node: { state: ready }
