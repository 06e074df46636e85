hosts: []
cases:
  needs no host:
    inventory: "a ansible_connection=local\n"
    playbook: [{ hosts: all, gather_facts: false, tasks: [{ debug: { msg: "<<{{ 1 + 1 }}>>" } }] }]
