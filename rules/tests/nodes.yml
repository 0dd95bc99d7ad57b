# In each, the cluster "east" has the fault, and "well" its look-alike.
rule_files: [../alerts.yml]
evaluation_interval: 1m

tests:
  - name: YarnManyNodesUnhealthy fires, and not for a few nodes of many
    interval: 1m
    input_series:
      - {series: 'yarn_cluster_nodes{job="yarn",yarn_cluster="east",instance="a",state="unhealthy"}', values: 40x200}
      - {series: 'yarn_cluster_nodes{job="yarn",yarn_cluster="east",instance="a",state="running"}', values: 60x200}
      - {series: 'yarn_cluster_nodes{job="yarn",yarn_cluster="east",instance="b",state="unhealthy"}', values: 40x200}
      - {series: 'yarn_cluster_nodes{job="yarn",yarn_cluster="east",instance="b",state="running"}', values: 60x200}
      - {series: 'yarn_cluster_nodes{job="yarn",yarn_cluster="well",instance="a",state="unhealthy"}', values: 4x200}
      - {series: 'yarn_cluster_nodes{job="yarn",yarn_cluster="well",instance="a",state="running"}', values: 96x200}
    alert_rule_test:
      - {eval_time: 4m, alertname: YarnManyNodesUnhealthy}
      - eval_time: 5m
        alertname: YarnManyNodesUnhealthy
        exp_alerts: &ManyNodesUnhealthy
          - exp_labels: {severity: critical, job: yarn, yarn_cluster: east}
            exp_annotations:
              summary: Much of a YARN cluster is unhealthy.
              description: 40 nodes of east fail their health checks, and the rest take their load.
              runbook: /runbooks/YarnManyNodesUnhealthy
      - {eval_time: 12m, alertname: YarnManyNodesUnhealthy, exp_alerts: *ManyNodesUnhealthy}

  - name: YarnNodeDrainingSlowly fires, and not for a drain within the hour
    interval: 1m
    input_series:
      - {series: 'yarn_node_state{job="yarn",yarn_cluster="east",instance="a",node="n1",state="decommissioning"}', values: 1x99 stale 1x99}
      - {series: 'yarn_node_state{job="yarn",yarn_cluster="east",instance="b",node="n1",state="decommissioning"}', values: 1x99 stale 1x99}
      - {series: 'yarn_node_state{job="yarn",yarn_cluster="well",instance="a",node="n1",state="decommissioning"}', values: 1x50 stale}
    alert_rule_test:
      - {eval_time: 119m, alertname: YarnNodeDrainingSlowly}
      - eval_time: 120m
        alertname: YarnNodeDrainingSlowly
        exp_alerts: &NodeDrainingSlowly
          - exp_labels: {severity: warning, job: yarn, yarn_cluster: east, node: n1}
            exp_annotations:
              summary: A YARN node does not finish decommissioning.
              description: n1 in east has been draining for hours.
              runbook: /runbooks/YarnNodeDrainingSlowly
      - {eval_time: 127m, alertname: YarnNodeDrainingSlowly, exp_alerts: *NodeDrainingSlowly}

  - name: YarnManyNodesLost fires, and not for old losses or a few of many
    interval: 1m
    input_series:
      - {series: 'yarn_node_state{job="yarn",yarn_cluster="east",instance="a",node="n1",state="lost"}', values: 1x200}
      - {series: 'yarn_node_last_health_update_timestamp_seconds{job="yarn",yarn_cluster="east",instance="a",node="n1"}', values: 0x200}
      - {series: 'yarn_node_state{job="yarn",yarn_cluster="east",instance="a",node="n2",state="lost"}', values: 1x200}
      - {series: 'yarn_node_last_health_update_timestamp_seconds{job="yarn",yarn_cluster="east",instance="a",node="n2"}', values: 0x200}
      - {series: 'yarn_node_state{job="yarn",yarn_cluster="east",instance="a",node="n3",state="lost"}', values: 1x200}
      - {series: 'yarn_node_last_health_update_timestamp_seconds{job="yarn",yarn_cluster="east",instance="a",node="n3"}', values: 0x200}
      - {series: 'yarn_cluster_nodes{job="yarn",yarn_cluster="east",instance="a",state="running"}', values: 5x200}
      - {series: 'yarn_node_state{job="yarn",yarn_cluster="well",instance="a",node="n1",state="lost"}', values: 1x200}
      - {series: 'yarn_node_last_health_update_timestamp_seconds{job="yarn",yarn_cluster="well",instance="a",node="n1"}', values: -86400x200}
      - {series: 'yarn_node_state{job="yarn",yarn_cluster="well",instance="a",node="n2",state="lost"}', values: 1x200}
      - {series: 'yarn_node_last_health_update_timestamp_seconds{job="yarn",yarn_cluster="well",instance="a",node="n2"}', values: -86400x200}
      - {series: 'yarn_node_state{job="yarn",yarn_cluster="well",instance="a",node="n3",state="lost"}', values: 1x200}
      - {series: 'yarn_node_last_health_update_timestamp_seconds{job="yarn",yarn_cluster="well",instance="a",node="n3"}', values: -86400x200}
      - {series: 'yarn_cluster_nodes{job="yarn",yarn_cluster="well",instance="a",state="running"}', values: 5x200}
      - {series: 'yarn_node_state{job="yarn",yarn_cluster="large",instance="a",node="n1",state="lost"}', values: 1x200}
      - {series: 'yarn_node_last_health_update_timestamp_seconds{job="yarn",yarn_cluster="large",instance="a",node="n1"}', values: 0x200}
      - {series: 'yarn_node_state{job="yarn",yarn_cluster="large",instance="a",node="n2",state="lost"}', values: 1x200}
      - {series: 'yarn_node_last_health_update_timestamp_seconds{job="yarn",yarn_cluster="large",instance="a",node="n2"}', values: 0x200}
      - {series: 'yarn_node_state{job="yarn",yarn_cluster="large",instance="a",node="n3",state="lost"}', values: 1x200}
      - {series: 'yarn_node_last_health_update_timestamp_seconds{job="yarn",yarn_cluster="large",instance="a",node="n3"}', values: 0x200}
      - {series: 'yarn_cluster_nodes{job="yarn",yarn_cluster="large",instance="a",state="running"}', values: 100x200}
    alert_rule_test:
      - {eval_time: 1m, alertname: YarnManyNodesLost}
      - eval_time: 2m
        alertname: YarnManyNodesLost
        exp_alerts:
          - exp_labels: {severity: critical, job: yarn, yarn_cluster: east}
            exp_annotations:
              summary: Much of a YARN cluster is lost.
              description: 3 nodes of east have stopped heartbeating within the hour.
              runbook: /runbooks/YarnManyNodesLost
