# A copy of a server's admin kubeconfig for the login user, which goes when the server does. That user writes it, not root.
- vars:
    mark: "# Managed by Baton."
    wanted: "{{ k3s_admin_kubeconfig.stdout }}"
    present: "{{ k3s_user_kubeconfig.stdout }}"
    authority: "certificate-authority-data: \\S+"
    # k3s-ansible's copy names this cluster and no other.
    is_ours: >-
      {{ not present or present.startswith(mark)
      or (wanted and present | regex_findall(authority) == wanted | regex_findall(authority)) }}
  block:
    - name: Read the server's kubeconfig
      shell: file={{ '/etc/k8e/k8e.yaml' if k3s_distribution | default('') == 'k8e' else '/etc/rancher/k3s/k3s.yaml' }}; [ ! -f $file ] || cat $file
      register: k3s_admin_kubeconfig
      become: true
      become_user: root
      no_log: true
      check_mode: false
      changed_when: false

    # As a variable, since an inventory's ansible_become would beat the keyword.
    - vars: { ansible_become: false }
      block:
        - name: Read the user's kubeconfig
          shell: "[ ! -f ~/.kube/config ] || cat ~/.kube/config"
          register: k3s_user_kubeconfig
          no_log: true
          check_mode: false
          changed_when: false

        - name: Delete the copy
          file: { path: ~/.kube/config, state: absent }
          when: not wanted and present.startswith(mark)

        - name: Leave the user's own kubeconfig alone
          debug:
            { msg: "~/.kube/config on {{ inventory_hostname }} is not Baton's, so user_kubectl leaves it as it is." }
          when: wanted and not is_ours

        - when: wanted and is_ours
          block:
            - name: Make the folder for the copy
              file: { path: ~/.kube, state: directory }

            - name: Write the copy
              copy: { dest: ~/.kube/config, content: "{{ mark }}\n{{ wanted }}\n", mode: "0600" }
              diff: false

            # Without this, k3s's kubectl tries root's file.
            - name: Point kubectl at it
              lineinfile:
                {
                  path: ~/.bashrc,
                  regexp: "^export KUBECONFIG=~/.kube/config",
                  line: "export KUBECONFIG=~/.kube/config",
                  create: true,
                }
