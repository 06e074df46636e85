init: openrc
full: true
cases:
  sees files by BusyBox's tar:
    setup: echo a >a; ln a b
    task: { file: { path: /case/a, mode: "0600" } }
    fields: []
