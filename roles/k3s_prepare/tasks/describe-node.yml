# The node's settings may name its facts.
- name: Gather the node's facts
  setup: { gather_subset: [network] }
  register: k3s_prepare_facts
  ignore_unreachable: true

- name: List the addresses and the default route
  shell: ip -o address show scope global && ip -o route show default && ip -o -6 route show default
  register: k3s_prepare_ip
  when: k3s_prepare_facts is reachable
  check_mode: false
  changed_when: false

- name: Note what the other nodes need to know
  when: k3s_prepare_facts is reachable
  vars:
    # k3s-ansible's settings, then ours.
    role: "{{ 'server' if inventory_hostname in k3s_prepare_servers else 'agent' }}"
    flags: >-
      {{ lookup('vars', 'extra_' ~ role ~ '_args', default='') | regex_replace('["\x27]', '') | regex_findall('--([\w-]+)[= ]+([^-\s]\S*)') }}
    config: >-
      {{ (lookup('vars', role ~ '_config_yaml', default='') | from_yaml or {})
      | combine(dict(flags), k3s_server | default({}) if role == 'server' else {}, k3s_agent | default({})) }}
    # Pairs of interface and address.
    links: '{{ k3s_prepare_ip.stdout | regex_findall("(?m)^\d+: (\S+)\s+inet6? ([\da-f.:]+)") }}'
    route: '{{ k3s_prepare_ip.stdout | regex_findall("(?m)^default .*?dev (\S+)") | first | default("") }}'
    network: "{{ k3s_node_network | default(config['flannel-iface'] | default(route)) }}"
    node_ips: "{{ ([config['node-ip'] | default([])] | flatten | join(',')).split(',') | map('trim') | select | map('ipaddr', 'address') }}"
    external_ips: "{{ ([config['node-external-ip'] | default([])] | flatten | join(',')).split(',') | map('trim') | select | map('ipaddr', 'address') }}"
    own: "{{ node_ips or (links | map('last') | ipaddr(network) if '/' in network else links | selectattr(0, '==', network) | map('last')) }}"
  set_fact:
    k3s_prepare_node:
      # A VIP is the host's only for now.
      addresses: "{{ (own | difference([k3s_registration_address | default(api_endpoint | default(''))]) or own) + external_ips }}"
      interface: "{{ links | selectattr(1, 'in', own) | map('first') | first | default(route) }}"
      api_port: "{{ config['https-listen-port'] | default(k3s_control_plane_port | default(api_port | default(6443) if api_endpoint is defined else 6443)) }}"
      backend: "{{ config['flannel-backend'] | default('vxlan') }}"
      has_etcd: "{{ 'datastore-endpoint' not in config }}"
      has_registry: "{{ config['embedded-registry'] | default(false) | bool }}"
      ranges: >-
        {{ ([config['cluster-cidr'] | default(cluster_cidr | default('10.42.0.0/16')),
        config['service-cidr'] | default(service_cidr | default('10.43.0.0/16'))]
        | flatten | join(',')).split(',') | map('trim') | map('ipaddr', 'subnet') }}
