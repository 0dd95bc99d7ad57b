# Works as it is. Point the two receivers at your pager and your ticket system.
route:
  receiver: ticket
  group_by: [alertname, job, yarn_cluster]
  group_wait: 10s
  group_interval: 1m
  repeat_interval: 12h
  routes:
    - matchers: [severity="critical"]
      receiver: page
      repeat_interval: 2h
    - matchers: [severity="info"]
      receiver: nobody

inhibit_rules:
  # Without an active ResourceManager, every detector is blind.
  - source_matchers: [alertname="YarnNoActiveResourceManager"]
    target_matchers: [alertname="YarnExporterBlind"]
    equal: [job, yarn_cluster]
  - source_matchers: [alertname="YarnReservationStuck"]
    target_matchers: [alertname="YarnReservationSuspected"]
    equal: [job, yarn_cluster, application]

receivers:
  - name: page
    webhook_configs:
      - url: http://127.0.0.1:5001/page
        send_resolved: true
  - name: ticket
    webhook_configs:
      - url: http://127.0.0.1:5001/ticket
        send_resolved: true
  - name: nobody
