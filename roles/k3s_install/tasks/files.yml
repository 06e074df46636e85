- name: Write the config and the unit
  k3s_files: {}

- become: true
  become_user: root
  when: k3s_host.uploads or k3s_host.downloads
  block:
    - name: Make the folders for manifests and images
      file: { path: "{{ item }}", state: directory }
      loop: "{{ (k3s_host.uploads + k3s_host.downloads) | map(attribute='path') | map('dirname') | unique }}"

    - name: Upload manifests and images
      copy: { src: "{{ item.file }}", dest: "{{ item.path }}", mode: "0600" }
      loop: "{{ k3s_host.uploads }}"
      loop_control: { label: "{{ item.path }}" }
      diff: false

    - name: Download manifests
      get_url: { url: "{{ item.url }}", dest: "{{ item.path }}", mode: "0600" }
      loop: "{{ k3s_host.downloads }}"
      loop_control: { label: "{{ item.path }}" }
