# In each, the cluster "east" has the fault, and "well" its look-alike.
rule_files: [../alerts.yml]
evaluation_interval: 1m

tests:
  - name: YarnCgroupsLeaked fires, and not for a NodeManager that is down
    interval: 1m
    input_series:
      - {series: 'yarn_nodemanager_cgroups{job="yarn",yarn_cluster="east",instance="a",node="n1",state="leaked_populated"}', values: 2x11 0x5 2x180}
      - {series: 'yarn_nodemanager_cgroups{job="yarn",yarn_cluster="east",instance="a",node="n1",state="leaked_empty"}', values: 0x200}
      - {series: 'yarn_nodemanager_cgroups{job="yarn",yarn_cluster="well",instance="a",node="n1",state="live"}', values: 30x200}
      - {series: 'yarn_nodemanager_cgroups{job="yarn",yarn_cluster="well",instance="a",node="n1",state="unknown"}', values: 30x200}
      - {series: 'yarn_nodemanager_cgroups{job="yarn",yarn_cluster="well",instance="a",node="n1",state="leaked_empty"}', values: 0x200}
    alert_rule_test:
      - {eval_time: 9m, alertname: YarnCgroupsLeaked}
      - eval_time: 10m
        alertname: YarnCgroupsLeaked
        exp_alerts: &CgroupsLeaked
          - exp_labels: {severity: warning, job: yarn, yarn_cluster: east, instance: a, node: n1}
            exp_annotations:
              summary: YARN containers have left cgroups behind.
              description: n1 in east has cgroups of containers that have ended. The agent's status page names the applications and any stray processes.
              runbook: /runbooks/YarnCgroupsLeaked
      - {eval_time: 17m, alertname: YarnCgroupsLeaked, exp_alerts: *CgroupsLeaked}

  - name: YarnCgroupLeaksGrowing fires, and not for old leaks that a restarted agent finds again
    interval: 1m
    input_series:
      - {series: 'yarn_nodemanager_cgroups{job="yarn",yarn_cluster="east",instance="a",node="n1",state="leaked_empty"}', values: 0+5x200}
      - {series: 'yarn_nodemanager_cgroups{job="yarn",yarn_cluster="well",instance="a",node="n1",state="leaked_empty"}', values: 0x30 5000x170}
      - {series: 'yarn_nodemanager_cgroups{job="yarn",yarn_cluster="well",instance="a",node="n1",state="unknown"}', values: 5000x30 0x170}
    alert_rule_test:
      - {eval_time: 74m, alertname: YarnCgroupLeaksGrowing}
      - eval_time: 75m
        alertname: YarnCgroupLeaksGrowing
        exp_alerts: &CgroupLeaksGrowing
          - exp_labels: {severity: warning, job: yarn, yarn_cluster: east, instance: a, node: n1}
            exp_annotations:
              summary: Leaked YARN cgroups pile up.
              description: n1 in east has leaked 300 cgroups in the last hour.
              runbook: /runbooks/YarnCgroupLeaksGrowing
      - {eval_time: 95m, alertname: YarnCgroupLeaksGrowing, exp_alerts: *CgroupLeaksGrowing}

  - name: YarnNodeDiskFilling fires, and not for one job's shuffle
    interval: 1m
    input_series:
      - {series: 'yarn_nodemanager_disk_usage_ratio{job="yarn",yarn_cluster="east",instance="a",node="n1",kind="local"}', values: 0.88x200}
      - {series: 'yarn_nodemanager_disk_usage_ratio{job="yarn",yarn_cluster="well",instance="a",node="n1",kind="local"}', values: 0.88x9 0.5x190}
    alert_rule_test:
      - {eval_time: 29m, alertname: YarnNodeDiskFilling}
      - eval_time: 30m
        alertname: YarnNodeDiskFilling
        exp_alerts: &NodeDiskFilling
          - exp_labels: {severity: warning, job: yarn, yarn_cluster: east, instance: a, node: n1}
            exp_annotations:
              summary: A YARN node's disks are nearly full.
              description: The local or log directories of n1 in east are over 85% full, taken together. The NodeManager gives up each disk that passes 90%.
              runbook: /runbooks/YarnNodeDiskFilling
      - {eval_time: 37m, alertname: YarnNodeDiskFilling, exp_alerts: *NodeDiskFilling}

  - name: YarnNodeAgentDown fires, and not for a cluster without agents
    interval: 1m
    input_series:
      - {series: 'up{job="yarn",yarn_cluster="east",instance="a",node="n1"}', values: 0x200}
      - {series: 'yarn_nodemanager_last_poll_timestamp_seconds{job="yarn",yarn_cluster="east",instance="a",node="n2"}', values: 0+60x200}
      - {series: 'up{job="yarn",yarn_cluster="well",instance="a",node="n1"}', values: 0x200}
    alert_rule_test:
      - {eval_time: 14m, alertname: YarnNodeAgentDown}
      - eval_time: 15m
        alertname: YarnNodeAgentDown
        exp_alerts: &NodeAgentDown
          - exp_labels: {severity: warning, job: yarn, yarn_cluster: east, instance: a, node: n1}
            exp_annotations:
              summary: A YARN node's agent is down.
              description: The agent on n1 in east no longer reports, so leaks there go unseen.
              runbook: /runbooks/YarnNodeAgentDown
      - {eval_time: 22m, alertname: YarnNodeAgentDown, exp_alerts: *NodeAgentDown}

  - name: YarnNodeAgentDown fires for a cluster whose last agent has died
    interval: 1m
    input_series:
      - {series: 'up{job="yarn",yarn_cluster="east",instance="a",node="n1"}', values: 1x4 0x200}
      - {series: 'yarn_nodemanager_last_poll_timestamp_seconds{job="yarn",yarn_cluster="east",instance="a",node="n1"}', values: 0+60x4 stale}
    alert_rule_test:
      - {eval_time: 18m, alertname: YarnNodeAgentDown}
      - {eval_time: 90m, alertname: YarnNodeAgentDown, exp_alerts: *NodeAgentDown}

  - name: YarnNodeAgentDown fires for an agent that pushed, and not for one whose node has left
    interval: 1m
    input_series:
      - {series: 'yarn_nodemanager_last_poll_timestamp_seconds{job="yarn",yarn_cluster="east",instance="a",node="n1"}', values: 0+60x4}
      - {series: 'yarn_nodemanager_last_poll_timestamp_seconds{job="yarn",yarn_cluster="east",instance="b",node="n2"}', values: 0+60x4}
      - {series: 'yarn_node_state{job="yarn",yarn_cluster="east",instance="c",node="n1",state="running"}', values: 1x200}
    alert_rule_test:
      - {eval_time: 18m, alertname: YarnNodeAgentDown}
      - {eval_time: 90m, alertname: YarnNodeAgentDown, exp_alerts: *NodeAgentDown}

  - name: YarnNodeAgentBlind fires, and not for a NodeManager's restart
    interval: 1m
    input_series:
      - {series: 'yarn_exporter_detector_blind{job="yarn",yarn_cluster="east",instance="a",node="n1",detector="cgroups_leaked"}', values: 1x200}
      - {series: 'yarn_exporter_detector_blind{job="yarn",yarn_cluster="well",instance="a",node="n1",detector="cgroups_leaked"}', values: 1x3 0x190}
    alert_rule_test:
      - {eval_time: 14m, alertname: YarnNodeAgentBlind}
      - eval_time: 15m
        alertname: YarnNodeAgentBlind
        exp_alerts: &NodeAgentBlind
          - exp_labels: {severity: warning, job: yarn, yarn_cluster: east, instance: a, node: n1}
            exp_annotations:
              summary: A YARN node's agent cannot see its cgroups or its containers.
              description: The agent on n1 in east cannot read the cgroups or ask the NodeManager. Its status page says why.
              runbook: /runbooks/YarnNodeAgentBlind
      - {eval_time: 22m, alertname: YarnNodeAgentBlind, exp_alerts: *NodeAgentBlind}
