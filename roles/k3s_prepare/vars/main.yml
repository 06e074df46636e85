k3s_prepare_cluster: "{{ groups[k3s_cluster_group | default('k3s_cluster')] | default(ansible_play_hosts_all) }}"

# Where nothing marks a server, any host may be one.
k3s_prepare_servers: >-
  {%- set marked = [] -%}
  {%- for host in k3s_prepare_cluster -%}
  {%- if hostvars[host].k3s_control_node | default(hostvars[host].group_names | intersect([server_group] if server_group is defined else ['server', 'master']) | length > 0) | bool -%}
  {%- set _ = marked.append(host) -%}
  {%- endif -%}
  {%- endfor -%}
  {{ marked or k3s_prepare_cluster }}

# The hosts that could be read, and one of their servers.
k3s_prepare_peers: >-
  {{ k3s_prepare_cluster | map('extract', hostvars) | selectattr('k3s_prepare_node', 'defined') | map(attribute='inventory_hostname') }}
k3s_prepare_server: >-
  {{ hostvars[k3s_prepare_servers | intersect(k3s_prepare_peers) | first | default(undef('No server could be read, so the ports are not known'))].k3s_prepare_node }}

k3s_prepare_udp_ports: { vxlan: [8472], wireguard-native: [51820, 51821], wireguard: [51820], ipsec: [500, 4500] }

# What this host lets in: { from, port, protocol }. No `from` means anyone.
k3s_prepare_rules: >-
  {%- set server = k3s_prepare_server -%}
  {%- set is_server = inventory_hostname in k3s_prepare_servers -%}
  {%- set rules = [{'port': k3s_prepare_node.api_port, 'protocol': 'tcp'}] if is_server else [] -%}
  {%- for peer in k3s_prepare_peers if peer != inventory_hostname -%}
  {%- set etcd = [2379, 2380] if server.has_etcd and is_server and peer in k3s_prepare_servers else [] -%}
  {%- set registry = [5001, server.api_port] if server.has_registry else [] -%}
  {%- for address in hostvars[peer].k3s_prepare_node.addresses -%}
  {%- for port in [10250] + etcd + registry -%}
  {%- set _ = rules.append({'from': address, 'port': port, 'protocol': 'tcp'}) -%}
  {%- endfor -%}
  {%- for port in k3s_prepare_udp_ports[server.backend] | default([]) -%}
  {%- set _ = rules.append({'from': address, 'port': port, 'protocol': 'udp'}) -%}
  {%- endfor -%}
  {%- endfor -%}
  {%- endfor -%}
  {{ rules }}

k3s_prepare_nft_file: /etc/nftables.d/baton-k3s.nft

k3s_prepare_airgap: "{{ k3s_airgap_dir | default(airgap_dir | default('')) }}"
k3s_prepare_rpms: "{{ query('fileglob', k3s_prepare_airgap | expanduser ~ '/*selinux*.rpm') | sort if k3s_prepare_airgap else [] }}"
k3s_prepare_rpm_folder: /var/cache/baton-selinux
