- name: Stop the service, and leave the pods running
  k3s_service: { state: stopped }
