# Three servers on embedded etcd, and agents for the pods.
k3s_cluster:
  children:
    server:
      hosts:
        tick: { ansible_host: 192.0.2.11 }
        trick: { ansible_host: 192.0.2.12 }
        track: { ansible_host: 192.0.2.13 }
    agent:
      hosts:
        w1: { ansible_host: 192.0.2.21 }
        w2: { ansible_host: 192.0.2.22 }
        # site.yml drains and removes a host that is marked like this.
        w3: { ansible_host: 192.0.2.23, k3s_state: uninstalled }
  vars:
    ansible_user: ops
    k3s_release_version: v1.34.3+k3s1
    k3s_server:
      disable: [traefik]
