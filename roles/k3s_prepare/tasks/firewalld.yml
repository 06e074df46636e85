# The running and the saved rules are changed side by side, since a reload can flush the rules of the pod network.
- name: Find the zone of the node's interface
  shell: firewall-cmd --get-zone-of-interface={{ k3s_prepare_node.interface | quote }} 2>/dev/null || firewall-cmd --get-default-zone
  register: k3s_prepare_zone
  check_mode: false
  changed_when: false

- name: Read the rules of firewalld
  command: firewall-cmd {{ item.scope }} --zone={{ item.zone | quote }} --list-{{ item.kind }}s
  loop:
    - { scope: "", zone: trusted, kind: source }
    - { scope: --permanent, zone: trusted, kind: source }
    - { scope: "", zone: "{{ k3s_prepare_zone.stdout_lines | last }}", kind: rich-rule }
    - { scope: --permanent, zone: "{{ k3s_prepare_zone.stdout_lines | last }}", kind: rich-rule }
  register: k3s_prepare_firewalld
  check_mode: false
  changed_when: false

- name: Add the missing rules to firewalld
  # With `removes`, --check lists the command instead of skipping it.
  command:
    argv: "{{ ['firewall-cmd', list.scope, '--zone=' ~ list.zone] | select + missing | map('regex_replace', '^', '--add-' ~ list.kind ~ '=') }}"
    removes: /etc/firewalld
  loop: "{{ k3s_prepare_firewalld.results }}"
  loop_control: { label: "{{ list.zone }} {{ list.scope }}" }
  when: missing
  vars:
    list: "{{ item.item }}"
    missing: >-
      {{ k3s_prepare_server.ranges | difference(item.stdout.split()) if list.kind == 'source'
      else rich_rules.splitlines() | difference(item.stdout_lines) }}
    # In the words that firewalld prints them with.
    rich_rules: |
      {% for rule in k3s_prepare_rules %}
      {% set source = 'family="ipv%d" source address="%s" ' | format(rule['from'] | ipaddr('version'), rule['from']) if 'from' in rule else '' %}
      rule {{ source }}port port="{{ rule.port }}" protocol="{{ rule.protocol }}" accept
      {% endfor %}
