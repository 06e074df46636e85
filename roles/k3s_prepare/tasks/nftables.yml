# The rules are in chains of their own, and are loaded without a reload, which would flush those of the pod network.
- name: Read the rules of nftables
  shell: |
    for file in /etc/sysconfig/nftables.conf /etc/nftables.nft /etc/nftables.conf; do [ ! -f "$file" ] || break; done
    echo "$file"
    grep -Eqs '^\s*include\s+"/etc/nftables.d/(\*|baton-k3s)\.nft"' "$file" && echo included
    for chain in input forward; do
      rules=$(nft list chain inet filter $chain 2>/dev/null) && echo "has $chain"
      case $rules in *"jump k3s_$chain"*) echo "jumps from $chain" ;; esac
    done
    grep -s '^add rule' {{ k3s_prepare_nft_file }}; true
  register: k3s_prepare_nft
  check_mode: false
  changed_when: false

- vars:
    found: "{{ k3s_prepare_nft.stdout_lines }}"
    chains: "{{ found | select('match', 'has ') | map('replace', 'has ', '') }}"
    unlinked: "{{ chains | difference(found | map('replace', 'jumps from ', '')) }}"
    wanted: |
      {% for range in k3s_prepare_server.ranges %}
      {% set family = 'ip6' if ':' in range else 'ip' %}
      add rule inet filter k3s_input {{ family }} saddr {{ range }} accept
      add rule inet filter k3s_forward {{ family }} saddr {{ range }} accept
      add rule inet filter k3s_forward {{ family }} daddr {{ range }} accept
      {% endfor %}
      {% for rule in k3s_prepare_rules %}
      {% set source = '%s saddr %s ' | format('ip6' if ':' in rule['from'] else 'ip', rule['from']) if 'from' in rule else '' %}
      add rule inet filter k3s_input {{ source }}{{ rule.protocol }} dport {{ rule.port }} accept
      {% endfor %}
  block:
    - name: Make the folder for nftables
      file: { path: "{{ k3s_prepare_nft_file | dirname }}", state: directory }

    - name: Save the rules for nftables
      copy:
        dest: "{{ k3s_prepare_nft_file }}"
        mode: "0644"
        validate: nft --check --file %s
        content: |
          # Managed by Baton.
          add table inet filter
          {% for chain in ['input', 'forward'] %}
          add chain inet filter k3s_{{ chain }}
          flush chain inet filter k3s_{{ chain }}
          {% endfor %}
          {% for rule in (found | select('match', 'add rule') + wanted.splitlines()) | unique %}
          {{ rule }}
          {% endfor %}
          {% for chain in chains %}
          insert rule inet filter {{ chain }} jump k3s_{{ chain }}
          {% endfor %}
      register: k3s_prepare_nft_saved

    - name: Load them at boot
      lineinfile: { path: "{{ found | first }}", line: 'include "{{ k3s_prepare_nft_file }}"' }
      when: "'included' not in found"

    - name: Load them now
      # With `removes`, --check lists the command instead of skipping it.
      shell:
        cmd: >-
          { grep -v ^insert {{ k3s_prepare_nft_file }};
          {% for chain in unlinked %}echo insert rule inet filter {{ chain }} jump k3s_{{ chain }}; {% endfor %}} | nft --file -
        removes: "{{ found | first }}"
      when: k3s_prepare_nft_saved is changed or unlinked
