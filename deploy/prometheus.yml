# The exporter tells Prometheus its clusters and their nodes' agents. Replace yarn-exporter and alertmanager with your hosts.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - ../rules/alerts.yml
  - ../rules/recording.yml

alerting:
  alertmanagers:
    - static_configs:
        - targets: [alertmanager:9093]

scrape_configs:
  # For a second replica, add its URL to both jobs.
  - job_name: yarn
    http_sd_configs:
      - url: http://yarn-exporter:9459/sd/clusters
        refresh_interval: 30s

  # Leave this out if the nodes run no agent.
  - job_name: yarn-nodes
    http_sd_configs:
      - url: http://yarn-exporter:9459/sd/nodes
        refresh_interval: 30s
    relabel_configs:
      # The nodes of a recording do not exist.
      - source_labels: [__meta_yarn_recording]
        regex: .+
        action: drop
      - source_labels: [__meta_yarn_state]
        regex: lost
        action: drop

  # An exporter with several clusters keeps the metrics of its own process apart. YarnExporterReloadRefused and the
  # panels on its CPU and memory then need this job. With one cluster, everything would be here twice.
  # - job_name: yarn-exporter
  #   static_configs:
  #     - targets: [yarn-exporter:9459]
