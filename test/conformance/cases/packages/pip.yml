full: true
packages: [python3-pip, python3-venv]
fixture: ./served.ts
prepare: /srv/wheels.sh
defaults:
  setup: rm -rf /usr/local/lib/python3*/dist-packages/*
  observe: find /usr/local/lib /opt/env -name 'lab_*-info' 2>/dev/null | sort
  fields: [name, version, state, virtualenv, requirements]
  ignore: [check.fields]
cases:
  installs a version:
    task: { pip: { name: Lab.One, version: "1.9", break_system_packages: true } }
  leaves the distribution's Python alone unless told otherwise:
    task: { pip: { name: lab-two } }
    fields: []
  upgrades into a range:
    setup: pip install --break-system-packages lab-one==1.9
    task: { pip: { name: "lab-one>1.9,<2", break_system_packages: true } }
  upgrades to the latest:
    setup: pip install --break-system-packages lab-one==1.9
    task: { pip: { name: lab-one, state: latest, executable: pip3, break_system_packages: true } }
  removes a package:
    setup: pip install --break-system-packages lab-two
    task: { pip: { name: [lab-two, lab-unknown], state: absent, break_system_packages: true } }
  fills a new environment from a file:
    setup: echo lab-two >requirements.txt
    task:
      {
        pip:
          { requirements: requirements.txt, chdir: /case, virtualenv: /opt/env, virtualenv_command: python3 -m venv },
      }
  fails on an unknown package:
    task: { pip: { name: lab-unknown, break_system_packages: true } }
    fields: []
