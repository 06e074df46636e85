# A member's new binary goes beside its old one, and takes its place only when its turn comes.
- become: true
  become_user: root
  vars:
    k3s_fetch: "{{ k3s_host.binary }}"
    k3s_relay: "{{ 'url' in k3s_fetch and k3s_download.msg | default('') is match('Could not') }}"
    k3s_sum: "{{ k3s_commit_sum.stdout.split() | first if k3s_fetch.from == 'commit' else k3s_fetch.checksums }}"
  block:
    # That file names the binary without its commit, so get_url would not find it there.
    - name: Read the SHA-256 of a commit's build
      command:
        argv: [curl, -q, -fsSL, --max-time, "60", --url, "{{ k3s_fetch.checksums }}"]
      when: k3s_fetch.from == 'commit'
      register: k3s_commit_sum
      check_mode: false
      changed_when: false

    - name: Download the binary and check its SHA-256
      get_url:
        url: "{{ k3s_fetch.url }}"
        checksum: "sha256:{{ k3s_sum }}"
        dest: "{{ k3s_fetch.path }}"
        mode: "0755"
      when: "'url' in k3s_fetch"
      register: k3s_download
      # A host that cannot reach the release gets it from the controller. A wrong checksum is a failure.
      failed_when: k3s_download is failed and k3s_download.msg is not search('curl')

    - name: Download it on the controller, once for each architecture
      when: k3s_relay
      delegate_to: localhost
      become: false
      throttle: 1
      block:
        - name: Make the controller's cache
          file: { path: "{{ k3s_fetch.cache | dirname }}", state: directory }

        - name: Download the binary to the controller
          get_url:
            url: "{{ k3s_fetch.url }}"
            checksum: "sha256:{{ k3s_sum }}"
            dest: "{{ k3s_fetch.cache }}"

    - name: Upload the binary
      copy:
        src: "{{ k3s_fetch.cache if k3s_relay else k3s_fetch.file }}"
        dest: "{{ k3s_fetch.path }}"
        mode: "0755"
      diff: false
      when: k3s_fetch.from == 'controller' or k3s_relay
