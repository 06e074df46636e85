- name: Read the rules of ufw
  command: ufw show added
  register: k3s_prepare_ufw
  check_mode: false
  changed_when: false

- name: Add the missing rules to ufw
  # With `removes`, --check lists the command instead of skipping it.
  command: { cmd: "{{ item }}", removes: /etc/ufw }
  loop: "{{ wanted.splitlines() | difference(present) }}"
  vars:
    present: "{{ k3s_prepare_ufw.stdout_lines | map('regex_replace', ' comment .*', '') }}"
    # In the words that ufw prints them with.
    wanted: |
      {% for range in k3s_prepare_server.ranges %}
      ufw allow from {{ range }}
      {% endfor %}
      {% for rule in k3s_prepare_rules %}
      {% if 'from' in rule %}
      ufw allow from {{ rule['from'] }} to any port {{ rule.port }} proto {{ rule.protocol }}
      {% else %}
      ufw allow {{ rule.port }}/{{ rule.protocol }}
      {% endif %}
      {% endfor %}
