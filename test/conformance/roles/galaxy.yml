- hosts: all
  remote_user: ops
  become: true
  vars:
    nginx_remove_default_vhost: true
    nginx_upstreams: [{ name: app, strategy: least_conn, servers: ["127.0.0.1:8080"] }]
    nginx_vhosts:
      - { listen: 80 default_server, server_name: one.test www.one.test, root: /var/www/html, template: site.conf.j2 }
      - server_name: two.test
        server_name_redirect: www.two.test
        extra_parameters: |
          location / {
              proxy_pass http://app;
          }
      - { server_name: gone.test, state: absent }
    ntp_manage_config: true
    ntp_timezone: Europe/Lisbon
    ntp_servers: ["127.0.0.1 iburst"]
    security_ssh_allowed_users: [ops, guarded]
    security_sudoers_passworded: [guarded]
    security_autoupdate_blacklist: [haproxy]
    haproxy_frontend_port: 8080
    haproxy_backend_httpchk: ""
    haproxy_backend_servers: [{ name: web, address: "127.0.0.1:80" }]
    redis_maxmemory: 64mb
    redis_disabled_commands: [FLUSHALL]
    firewall_allowed_tcp_ports: [22, 80, "8080"]
    firewall_allowed_udp_ports: [123]
    firewall_forwarded_tcp_ports: [{ src: 81, dest: 80 }]
  pre_tasks:
    - name: Read the mirror
      apt: update_cache=true
      changed_when: false
  roles:
    - geerlingguy.nginx
    - geerlingguy.ntp
    - geerlingguy.security
    - geerlingguy.haproxy
    - geerlingguy.redis
    - geerlingguy.firewall
