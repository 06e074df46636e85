prepare: |
  mkdir /kept; cp -L /etc/os-release /etc/debian_version /kept; rm /etc/os-release /usr/lib/os-release; cp /kept/* /etc
  cat >/usr/local/bin/become <<'SCRIPT'
  #!/bin/sh -e
  rm -f /etc/*-release /etc/debian_version
  printf '%s\n' "$@" >/etc/os-release
  SCRIPT
  chmod 755 /usr/local/bin/become
vars:
  facts: "{{ result.ansible_facts }}"
defaults:
  task: { setup: { gather_subset: "!all,!min,distribution" } }
  runs: [first]
  fields: []
cases:
  gathers what describes the system:
    task: { setup }
    fields:
      - ansible_facts.ansible_architecture
      - ansible_facts.ansible_distribution
      - ansible_facts.ansible_distribution_major_version
      - ansible_facts.ansible_distribution_release
      - ansible_facts.ansible_domain
      - ansible_facts.ansible_effective_group_id
      - ansible_facts.ansible_env.HOME
      - ansible_facts.ansible_fqdn
      - ansible_facts.ansible_hostname
      - ansible_facts.ansible_is_chroot
      - ansible_facts.ansible_iscsi_iqn
      - ansible_facts.ansible_local
      - ansible_facts.ansible_lsb
      - ansible_facts.ansible_machine
      - ansible_facts.ansible_nodename
      - ansible_facts.ansible_os_family
      - ansible_facts.ansible_pkg_mgr
      - ansible_facts.ansible_python.version.major
      - ansible_facts.ansible_real_user_id
      - ansible_facts.ansible_selinux
      - ansible_facts.ansible_service_mgr
      - ansible_facts.ansible_ssh_host_key_ed25519_public_keytype
      - ansible_facts.ansible_system
      - ansible_facts.ansible_systemd.version
      - ansible_facts.ansible_user_dir
      - ansible_facts.ansible_user_gecos
      - ansible_facts.ansible_user_id
      - ansible_facts.ansible_user_shell
      - ansible_facts.ansible_user_uid
      - ansible_facts.ansible_userspace_architecture
      - ansible_facts.ansible_userspace_bits
      - ansible_facts.ansible_virtualization_role
      - ansible_facts.ansible_virtualization_type
      - ansible_facts.gather_subset
      - ansible_facts.module_setup
    show:
      python: "{{ ansible_facts.python_version is version('3.6', '>=') }}"
      time: "{{ ansible_date_time | dict2items | rejectattr('key', 'eq', 'tz_dst') | map(attribute='key') | sort }}"
      types: "{{ [ansible_fips, ansible_apparmor.status, ansible_cmdline, ansible_loadavg['1m'] + 0.001, ansible_product_name, ansible_devices] | map('type_debug') }}"
      memory: "{{ ansible_memory_mb | dict2items | sort(attribute='key') | map(attribute='value') | map('sort') }}"
  gathers what the machine's own tools say:
    tasks:
      - setup:
      - shell: |
          uname -r; cat /etc/machine-id /etc/debian_version; cut -d ' ' -f 2 /etc/ssh/ssh_host_ed25519_key.pub
          grep -c ^processor /proc/cpuinfo; nproc; free -m | awk '/Mem/ { print $2 }'
          echo $(($(stat -f -c '%S * %b' /.lab/boot.sh)))
    show: >-
      {{ [ansible_kernel, ansible_machine_id, ansible_distribution_version, ansible_ssh_host_key_ed25519_public,
          ansible_processor_vcpus, ansible_processor_nproc, ansible_memtotal_mb,
          (ansible_mounts | selectattr('mount', 'eq', '/.lab/boot.sh') | first).size_total]
         | map('string') | zip(result.stdout_lines) | map('unique') | map('length') }}
  gathers interfaces and routes:
    setup: |
      ip link add br-0 address 02:00:00:00:00:01 mtu 1400 type bridge
      ip link add near address 02:00:00:00:00:02 mtu 1400 type veth peer far address 02:00:00:00:00:03
      for link in br-0 near far; do ip link set $link addrgenmode none up; done
      ip link set near master br-0
      ip addr add 192.0.2.130/25 brd + dev br-0; ip addr add 192.0.2.131/25 dev br-0; ip addr add 2001:db8::2/64 dev br-0 nodad
      ip route save default >/tmp/routes; ip route flush default
      ip route add default via 192.0.2.129; ip route add default via 2001:db8::1
    cleanup: ip link del br-0; ip link del near; ip route restore </tmp/routes
    task: { setup: { gather_subset: network } }
    show:
      interfaces: "{{ ansible_interfaces | sort }}"
      defaults: ["{{ ansible_default_ipv4 }}", "{{ ansible_default_ipv6 }}"]
      addresses:
        ["{{ ansible_all_ipv4_addresses | sort }}", "{{ ansible_all_ipv6_addresses | reject('match', 'fe80') }}"]
      links: ["{{ ansible_br_0 }}", "{{ ansible_facts.far }}", "{{ ansible_lo }}"]
    ignore:
      [
        shown.links.*.speed,
        shown.links.*.id,
        shown.links.*.stp,
        shown.links.0.active,
        shown.links.*.features,
        shown.links.*.timestamping,
        shown.links.*.hw_timestamp_filters,
      ]
  gathers DNS and lsb from their files:
    setup: |
      cp /etc/resolv.conf /tmp
      printf '# Ours\nnameserver 192.0.2.1\nnameserver 192.0.2.2\nsearch a.test b.test\noptions ndots:2 edns0\n' >/etc/resolv.conf
      printf 'DISTRIB_ID=Ubuntu\nDISTRIB_RELEASE=24.04\nDISTRIB_CODENAME=noble\nDISTRIB_DESCRIPTION="Ubuntu 24.04.1 LTS"\n' >/etc/lsb-release
    cleanup: cat /tmp/resolv.conf >/etc/resolv.conf; rm /etc/lsb-release
    task: { setup: { gather_subset: "!all,!min,dns,lsb" } }
    fields: [ansible_facts]
  reads local facts:
    setup: |
      echo '{"a": [1, true], "b": "{{ 1 + 1 }}"}' >json.fact
      printf '[DEFAULT]\nall = 1\n[General]\n; why\nKey = two words\nother: a\n  b\n' >ini.fact
      printf '#!/bin/sh\necho \\{\\"ran\\": 1\\}\n' >program.fact; chmod 755 program.fact
      echo nonsense >broken.fact; touch empty.fact other.txt
    task: { setup: { fact_path: /case, filter: ansible_local } }
    fields: [ansible_facts]
    show: ["{{ ansible_local.json.a }}", "{{ ansible_facts.ansible_local.program }}"]
  filters by pattern, with or without the prefix:
    task: { setup: { filter: [ansible_user_?id, "os_*", "ansible_[h]ostname", local] } }
    fields: [ansible_facts]
  gathers the minimum without all:
    task: { setup: { gather_subset: "!all" } }
    show: &subsets "{{ ['user_id', 'os_family', 'kernel', 'mounts', 'interfaces', 'virtualization_type'] | map('regex_replace', '^', 'ansible_') | select('in', facts) }}"
  gathers a subset with the minimum:
    task: { setup: { gather_subset: [virtual] } }
    show: *subsets
  gathers a subset by a fact, with what it needs:
    task: { setup: { gather_subset: ["!all", "!min", mounts] } }
    show: *subsets
  leaves out one subset:
    task: { setup: { gather_subset: ["!hardware"] } }
    show: *subsets
  leaves one subset out of all:
    task: { setup: { gather_subset: [all, "!hardware", "!ohai"] } }
    show: *subsets
  gathers nothing:
    task: { setup: { gather_subset: ["!all", "!min"] } }
    fields: [ansible_facts]
  refuses an unknown subset:
    task: { setup: { gather_subset: weather } }

  knows Ubuntu:
    <<: &distribution
      fields:
        - ansible_facts.ansible_distribution
        - ansible_facts.ansible_distribution_version
        - ansible_facts.ansible_distribution_major_version
        - ansible_facts.ansible_distribution_release
        - ansible_facts.ansible_os_family
      cleanup: rm /etc/*-release; cp /kept/* /etc
    setup: become 'NAME="Ubuntu"' ID=ubuntu ID_LIKE=debian 'VERSION_ID="24.04"' 'VERSION="24.04.1 LTS (Noble Numbat)"' VERSION_CODENAME=noble; echo trixie/sid >/etc/debian_version
  knows Raspbian:
    <<: *distribution
    setup: |
      become 'PRETTY_NAME="Raspbian GNU/Linux 12 (bookworm)"' 'NAME="Raspbian GNU/Linux"' ID=raspbian ID_LIKE=debian 'VERSION_ID="12"' 'VERSION="12 (bookworm)"' VERSION_CODENAME=bookworm
      echo '12.5' >/etc/debian_version
  knows Debian testing:
    <<: *distribution
    setup: |
      become 'PRETTY_NAME="Debian GNU/Linux forky/sid"' 'NAME="Debian GNU/Linux"' ID=debian VERSION_CODENAME=forky
      echo 'forky/sid' >/etc/debian_version
  knows Linux Mint:
    <<: *distribution
    setup: |
      become 'NAME="Linux Mint"' ID=linuxmint 'ID_LIKE="ubuntu debian"' 'VERSION_ID="21.3"' 'VERSION="21.3 (Virginia)"' VERSION_CODENAME=virginia
  knows RHEL:
    <<: *distribution
    setup: |
      become 'NAME="Red Hat Enterprise Linux"' 'ID="rhel"' 'ID_LIKE="fedora"' 'VERSION_ID="9.4"' 'VERSION="9.4 (Plow)"'
      echo 'Red Hat Enterprise Linux release 9.4 (Plow)' >/etc/redhat-release
  knows Rocky:
    <<: *distribution
    setup: |
      become 'NAME="Rocky Linux"' 'ID="rocky"' 'ID_LIKE="rhel centos fedora"' 'VERSION_ID="9.4"' 'VERSION="9.4 (Blue Onyx)"'
      echo 'Rocky Linux release 9.4 (Blue Onyx)' >/etc/redhat-release
  knows AlmaLinux:
    <<: *distribution
    setup: |
      become 'NAME="AlmaLinux"' 'ID="almalinux"' 'ID_LIKE="rhel centos fedora"' 'VERSION_ID="8.10"' 'VERSION="8.10 (Cerulean Leopard)"'
      echo 'AlmaLinux release 8.10 (Cerulean Leopard)' >/etc/redhat-release
  knows CentOS 7:
    <<: *distribution
    setup: |
      become 'NAME="CentOS Linux"' 'ID="centos"' 'ID_LIKE="rhel fedora"' 'VERSION_ID="7"' 'VERSION="7 (Core)"'
      echo 'CentOS Linux release 7.9.2009 (Core)' >/etc/redhat-release
      echo 'CentOS Linux release 7.9.2009 (Core)' >/etc/centos-release
  knows CentOS Stream:
    <<: *distribution
    setup: |
      become 'NAME="CentOS Stream"' 'ID="centos"' 'ID_LIKE="rhel fedora"' 'VERSION_ID="9"' 'VERSION="9"'
      echo 'CentOS Stream release 9' >/etc/redhat-release
      echo 'CentOS Stream release 9' >/etc/centos-release
  knows Oracle Linux:
    <<: *distribution
    setup: |
      become 'NAME="Oracle Linux Server"' 'ID="ol"' 'ID_LIKE="fedora"' 'VERSION_ID="9.4"' 'VERSION="9.4"'
      echo 'Oracle Linux Server release 9.4' >/etc/oracle-release
      echo 'Red Hat Enterprise Linux release 9.4 (Plow)' >/etc/redhat-release
  knows Fedora:
    <<: *distribution
    setup: |
      become 'NAME="Fedora Linux"' ID=fedora VERSION_ID=41 'VERSION="41 (Server Edition)"' 'VERSION_CODENAME=""'
      echo 'Fedora release 41 (Forty One)' >/etc/redhat-release
  knows Amazon Linux 2:
    <<: *distribution
    setup: |
      become 'NAME="Amazon Linux"' 'ID="amzn"' 'ID_LIKE="centos rhel fedora"' 'VERSION_ID="2"' 'VERSION="2"'
      echo 'Amazon Linux release 2 (Karoo)' >/etc/system-release
  knows Amazon Linux 2023:
    <<: *distribution
    setup: |
      become 'NAME="Amazon Linux"' 'ID="amzn"' 'ID_LIKE="fedora"' 'VERSION_ID="2023"' 'VERSION="2023"'
      echo 'Amazon Linux release 2023.5.20240708 (Amazon Linux)' >/etc/system-release
  knows SLES:
    <<: *distribution
    setup: |
      become 'NAME="SLES"' 'VERSION="15-SP6"' 'VERSION_ID="15.6"' 'PRETTY_NAME="SUSE Linux Enterprise Server 15 SP6"' 'ID="sles"' 'ID_LIKE="suse"'
  knows SL Micro:
    <<: *distribution
    setup: |
      become 'NAME="SL-Micro"' 'VERSION="6.0"' 'VERSION_ID="6.0"' 'PRETTY_NAME="SUSE Linux Micro 6.0"' 'ID="sl-micro"' 'ID_LIKE="suse"'
  knows Leap:
    <<: *distribution
    setup: |
      become 'NAME="openSUSE Leap"' 'VERSION="15.6"' 'ID="opensuse-leap"' 'ID_LIKE="suse opensuse"' 'VERSION_ID="15.6"'
  knows Tumbleweed:
    <<: *distribution
    setup: |
      become 'NAME="openSUSE Tumbleweed"' 'ID="opensuse-tumbleweed"' 'ID_LIKE="opensuse suse"' 'VERSION_ID="20250101"'
  knows Arch:
    <<: *distribution
    setup: |
      become 'NAME="Arch Linux"' ID=arch BUILD_ID=rolling
      touch /etc/arch-release
  knows Alpine:
    <<: *distribution
    setup: |
      become 'NAME="Alpine Linux"' ID=alpine VERSION_ID=3.20.1
      echo '3.20.1' >/etc/alpine-release
  knows Flatcar:
    <<: *distribution
    setup: |
      become 'NAME="Flatcar Container Linux by Kinvolk"' ID=flatcar ID_LIKE=coreos VERSION=3975.2.0 VERSION_ID=3975.2.0
