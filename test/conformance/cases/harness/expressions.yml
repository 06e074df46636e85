# One case of each form that the harness takes.
vars: { mode: 0644, answer: yes, nothing, plain: !unsafe "{{ kept }}" }
files: { templates/a.j2: "mode {{ mode }}" }
expressions: |
  [mode, answer, nothing, plain, 1.0, '1']
  missing
  1 +
  lookup('template', 'a.j2')
conditions: |
  answer
  not answer
  missing
templates: ["{% for n in [1, 2] %}{{ n }},{% endfor %}"]
