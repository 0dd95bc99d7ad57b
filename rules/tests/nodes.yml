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

  - name: YarnManyNodesLost is silent for a cluster that has scaled in, until work waits for long
    interval: 1m
    input_series:
      - {series: 'yarn_node_state{job="yarn",instance="a",node="n1",state="lost"}', values: 1x40}
      - {series: 'yarn_node_last_health_update_timestamp_seconds{job="yarn",instance="a",node="n1"}', values: 0x40}
      - {series: 'yarn_node_state{job="yarn",instance="a",node="n2",state="lost"}', values: 1x40}
      - {series: 'yarn_node_last_health_update_timestamp_seconds{job="yarn",instance="a",node="n2"}', values: 0x40}
      - {series: 'yarn_node_state{job="yarn",instance="a",node="n3",state="lost"}', values: 1x40}
      - {series: 'yarn_node_last_health_update_timestamp_seconds{job="yarn",instance="a",node="n3"}', values: 0x40}
      - {series: 'yarn_cluster_nodes{job="yarn",instance="a",state="running"}', values: 1x40}
      - {series: 'yarn_schedulable_applications{job="yarn",instance="a"}', values: 0x40}
      - {series: 'yarn_queue_max_memory_bytes{job="yarn",instance="a",queue="root",leaf="false",partition="_default"}', values: 1x40}
      - {series: 'yarn_queue_longest_wait_seconds{job="yarn",instance="a",queue="root",leaf="false",reason="partition_full"}', values: _x20 0+60x20}
    alert_rule_test:
      - {eval_time: 27m, alertname: YarnManyNodesLost}
      - eval_time: 28m
        alertname: YarnManyNodesLost
        exp_alerts:
          - exp_labels: {severity: critical, job: yarn}
            exp_annotations:
              summary: Much of a YARN cluster is lost.
              description: 3 nodes of yarn have stopped heartbeating within the hour.
              runbook: /runbooks/YarnManyNodesLost

  - name: YarnManyNodesLost is silent for a wait that more nodes would not end
    interval: 1m
    input_series:
      - {series: 'yarn_node_state{job="yarn",instance="a",node="n1",state="lost"}', values: 1x40}
      - {series: 'yarn_node_last_health_update_timestamp_seconds{job="yarn",instance="a",node="n1"}', values: 0x40}
      - {series: 'yarn_node_state{job="yarn",instance="a",node="n2",state="lost"}', values: 1x40}
      - {series: 'yarn_node_last_health_update_timestamp_seconds{job="yarn",instance="a",node="n2"}', values: 0x40}
      - {series: 'yarn_node_state{job="yarn",instance="a",node="n3",state="lost"}', values: 1x40}
      - {series: 'yarn_node_last_health_update_timestamp_seconds{job="yarn",instance="a",node="n3"}', values: 0x40}
      - {series: 'yarn_cluster_nodes{job="yarn",instance="a",state="running"}', values: 1x40}
      - {series: 'yarn_schedulable_applications{job="yarn",instance="a"}', values: 0x40}
      - {series: 'yarn_queue_max_memory_bytes{job="yarn",instance="a",queue="root",leaf="false",partition="_default"}', values: 1x40}
      - {series: 'yarn_queue_longest_wait_seconds{job="yarn",instance="a",queue="root",leaf="false",reason="max_apps"}', values: _x20 0+60x20}
    alert_rule_test:
      - {eval_time: 28m, alertname: YarnManyNodesLost}

  - name: YarnNodeSilent fires once for two replicas, and not for a restart
    interval: 1m
    input_series:
      - {series: 'yarn_node_silent{job="yarn",yarn_cluster="east",instance="a",node="n1"}', values: 1x9}
      - {series: 'yarn_node_silent{job="yarn",yarn_cluster="east",instance="b",node="n1"}', values: 1x9}
      - {series: 'yarn_node_silent{job="yarn",yarn_cluster="well",instance="a",node="n1"}', values: 1 stale}
    alert_rule_test:
      - {eval_time: 0m, alertname: YarnNodeSilent}
      - eval_time: 1m
        alertname: YarnNodeSilent
        exp_alerts:
          - exp_labels: {severity: warning, job: yarn, yarn_cluster: east, node: n1}
            exp_annotations:
              summary: A YARN node has stopped reporting.
              description: n1 in east is dead, frozen or cut off. Hadoop still lists it as running.
              runbook: /runbooks/YarnNodeSilent

  - name: YarnNodeFailingContainers fires once for the server and the agent
    interval: 1m
    input_series:
      - {series: 'yarn_node_failing_containers{job="yarn",yarn_cluster="east",instance="a",node="n1"}', values: 1x9}
      - {series: 'yarn_node_failing_containers{job="yarn-nodes",yarn_cluster="east",instance="n1:19459",node="n1"}', values: 1x9}
    alert_rule_test:
      - {eval_time: 0m, alertname: YarnNodeFailingContainers}
      - eval_time: 1m
        alertname: YarnNodeFailingContainers
        exp_alerts:
          - exp_labels: {severity: warning, yarn_cluster: east, node: n1}
            exp_annotations:
              summary: A YARN node fails the containers of several applications.
              description: n1 in east fails containers at once, and so draws more of them. The status page of its agent, or of the exporter, has the message.
              runbook: /runbooks/YarnNodeFailingContainers

  - name: YarnContainersKilled names the node
    interval: 1m
    input_series:
      - {series: 'yarn_findings{job="yarn-nodes",instance="n1:19459",node="n1",kind="containers_killed",severity="info"}', values: 2x9}
      - {series: 'yarn_findings{job="yarn-nodes",instance="n2:19459",node="n2",kind="containers_killed",severity="info"}', values: 0x9}
    alert_rule_test:
      - {eval_time: 0m, alertname: YarnContainersKilled}
      - eval_time: 1m
        alertname: YarnContainersKilled
        exp_alerts:
          - exp_labels: {severity: info, job: yarn-nodes, instance: "n1:19459", node: n1}
            exp_annotations:
              summary: A YARN node has killed containers for their memory.
              description: The status page of the agent on n1 names the applications and the settings.
              runbook: /runbooks/YarnContainersKilled
