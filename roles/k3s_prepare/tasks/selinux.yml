- name: Look for the policy of k3s
  stat: { path: /usr/share/selinux/packages/k3s.pp, get_checksum: false }
  register: k3s_prepare_policy

- when: not k3s_prepare_policy.stat.exists
  block:
    - name: Look for an image-based system
      stat: { path: /run/ostree-booted, get_checksum: false }
      register: k3s_prepare_ostree

    - name: Stop where the policy cannot be installed
      fail:
        msg: SELinux is enforcing, and Baton cannot install its policy on this system. Install container-selinux and k3s-selinux.
      when: ansible_facts.pkg_mgr is not match('dnf|yum|zypper' if k3s_prepare_rpms else 'dnf|yum') or k3s_prepare_ostree.stat.exists

    - import_tasks: selinux-files.yml
      when: k3s_prepare_rpms

    - name: Add the repository of k3s-selinux
      copy:
        dest: /etc/yum.repos.d/rancher-k3s-common.repo
        mode: "0644"
        force: false
        content: |
          [rancher-k3s-common-stable]
          name=k3s-selinux
          baseurl=https://rpm.rancher.io/k3s/stable/common/centos/{{ release }}/noarch
          gpgcheck=1
          gpgkey=https://rpm.rancher.io/public.key
      vars:
        # The builds that k3s's installer picks: Amazon Linux 2 is like 7, and Fedora like 8.
        major: "{{ ansible_facts.distribution_major_version | int }}"
        release: "{{ 7 if major in [2, 7] else 8 if major == 8 or major > 36 else 9 }}"
      when: not k3s_prepare_rpms

    - name: Install the policies for containers and k3s
      package: { name: [container-selinux, k3s-selinux] }
      when: not k3s_prepare_rpms
