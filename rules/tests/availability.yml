# In each, the cluster "east" has the fault, and "well" its look-alike.
rule_files: [../alerts.yml]
evaluation_interval: 1m

tests:
  - name: YarnResourceManagerFlapping fires, and not for a rolling restart and a gap
    interval: 1m
    input_series:
      - {series: 'yarn_resourcemanager_active_since_timestamp_seconds{job="yarn",yarn_cluster="east",instance="a",resourcemanager="rm1"}', values: 1x2 2x2 3x2 4x190}
      - {series: 'yarn_resourcemanager_active_since_timestamp_seconds{job="yarn",yarn_cluster="east",instance="b",resourcemanager="rm1"}', values: 1x2 2x2 3x2 4x190}
      - {series: 'yarn_resourcemanager_active_since_timestamp_seconds{job="yarn",yarn_cluster="well",instance="a",resourcemanager="rm1"}', values: 1x2 stale _ 1 2x2 3x190}
    alert_rule_test:
      - {eval_time: 10m, alertname: YarnResourceManagerFlapping}
      - eval_time: 11m
        alertname: YarnResourceManagerFlapping
        exp_alerts: &ResourceManagerFlapping
          - exp_labels: {severity: warning, job: yarn, yarn_cluster: east}
            exp_annotations:
              summary: The active YARN ResourceManager keeps changing.
              description: A ResourceManager of east has become active three times or more within an hour.
              runbook: /runbooks/YarnResourceManagerFlapping
      - {eval_time: 18m, alertname: YarnResourceManagerFlapping, exp_alerts: *ResourceManagerFlapping}

  - name: YarnResourceManagerDown fires, and not for a restart
    interval: 1m
    input_series:
      - {series: 'yarn_resourcemanager_up{job="yarn",yarn_cluster="east",instance="a",resourcemanager="rm2"}', values: 0x200}
      - {series: 'yarn_up{job="yarn",yarn_cluster="east",instance="a"}', values: 1x200}
      - {series: 'yarn_resourcemanager_up{job="yarn",yarn_cluster="east",instance="b",resourcemanager="rm2"}', values: 0x200}
      - {series: 'yarn_up{job="yarn",yarn_cluster="east",instance="b"}', values: 1x200}
      - {series: 'yarn_resourcemanager_up{job="yarn",yarn_cluster="well",instance="a",resourcemanager="rm2"}', values: 0x9 1x190}
      - {series: 'yarn_up{job="yarn",yarn_cluster="well",instance="a"}', values: 1x200}
    alert_rule_test:
      - {eval_time: 14m, alertname: YarnResourceManagerDown}
      - eval_time: 15m
        alertname: YarnResourceManagerDown
        exp_alerts: &ResourceManagerDown
          - exp_labels: {severity: warning, job: yarn, yarn_cluster: east, resourcemanager: rm2}
            exp_annotations:
              summary: A YARN ResourceManager does not answer.
              description: rm2 of east does not answer, or refuses the exporter, so the active one may have no standby.
              runbook: /runbooks/YarnResourceManagerDown
      - {eval_time: 22m, alertname: YarnResourceManagerDown, exp_alerts: *ResourceManagerDown}

  - name: YarnSeveralActiveResourceManagers fires, and not for an overlap at a failover
    interval: 1m
    input_series:
      - {series: 'yarn_resourcemanager_ha_state{job="yarn",yarn_cluster="east",instance="a",resourcemanager="rm1",state="active"}', values: 1x200}
      - {series: 'yarn_resourcemanager_ha_state{job="yarn",yarn_cluster="east",instance="a",resourcemanager="rm2",state="active"}', values: 1x200}
      - {series: 'yarn_resourcemanager_ha_state{job="yarn",yarn_cluster="east",instance="b",resourcemanager="rm1",state="active"}', values: 1x200}
      - {series: 'yarn_resourcemanager_ha_state{job="yarn",yarn_cluster="east",instance="b",resourcemanager="rm2",state="active"}', values: 1x200}
      - {series: 'yarn_resourcemanager_ha_state{job="yarn",yarn_cluster="well",instance="a",resourcemanager="rm1",state="active"}', values: 1x1 0x190}
      - {series: 'yarn_resourcemanager_ha_state{job="yarn",yarn_cluster="well",instance="a",resourcemanager="rm2",state="active"}', values: 1x200}
    alert_rule_test:
      - {eval_time: 4m, alertname: YarnSeveralActiveResourceManagers}
      - eval_time: 5m
        alertname: YarnSeveralActiveResourceManagers
        exp_alerts: &SeveralActiveResourceManagers
          - exp_labels: {severity: warning, job: yarn, yarn_cluster: east}
            exp_annotations:
              summary: Several YARN ResourceManagers say that they are active.
              description: More than one ResourceManager of east says that it is active.
              runbook: /runbooks/YarnSeveralActiveResourceManagers
      - {eval_time: 12m, alertname: YarnSeveralActiveResourceManagers, exp_alerts: *SeveralActiveResourceManagers}

  - name: YarnSubmissionsHang fires, and not for one stuck application among others that start
    interval: 1m
    input_series:
      - {series: 'yarn_queue_longest_wait_seconds{job="yarn",yarn_cluster="east",instance="a",queue="root",leaf="false",reason="state_store"}', values: 200+60x200}
      - {series: 'yarn_cluster_applications_submitted_total{job="yarn",yarn_cluster="east",instance="a"}', values: 5x200}
      - {series: 'yarn_queue_longest_wait_seconds{job="yarn",yarn_cluster="east",instance="b",queue="root",leaf="false",reason="state_store"}', values: 200+60x200}
      - {series: 'yarn_cluster_applications_submitted_total{job="yarn",yarn_cluster="east",instance="b"}', values: 5x200}
      - {series: 'yarn_queue_longest_wait_seconds{job="yarn",yarn_cluster="well",instance="a",queue="root",leaf="false",reason="state_store"}', values: 200+60x200}
      - {series: 'yarn_cluster_applications_submitted_total{job="yarn",yarn_cluster="well",instance="a"}', values: 5+1x200}
    alert_rule_test:
      - {eval_time: 1m, alertname: YarnSubmissionsHang}
      - eval_time: 2m
        alertname: YarnSubmissionsHang
        exp_alerts: &SubmissionsHang
          - exp_labels: {severity: critical, job: yarn, yarn_cluster: east}
            exp_annotations:
              summary: YARN accepts no applications.
              description: Applications in east wait for the state store, and none has reached the scheduler for minutes.
              runbook: /runbooks/YarnSubmissionsHang
      - {eval_time: 9m, alertname: YarnSubmissionsHang, exp_alerts: *SubmissionsHang}

  - name: YarnResourceManagerHeapHigh fires, and not for a sawtooth
    interval: 1m
    input_series:
      - {series: 'yarn_resourcemanager_heap_used_bytes{job="yarn",yarn_cluster="east",instance="a",resourcemanager="rm1"}', values: 95x200}
      - {series: 'yarn_resourcemanager_heap_max_bytes{job="yarn",yarn_cluster="east",instance="a",resourcemanager="rm1"}', values: 100x200}
      - {series: 'yarn_resourcemanager_heap_used_bytes{job="yarn",yarn_cluster="east",instance="b",resourcemanager="rm1"}', values: 95x200}
      - {series: 'yarn_resourcemanager_heap_max_bytes{job="yarn",yarn_cluster="east",instance="b",resourcemanager="rm1"}', values: 100x200}
      - {series: 'yarn_resourcemanager_heap_used_bytes{job="yarn",yarn_cluster="well",instance="a",resourcemanager="rm1"}', values: 95 97 40 95 97 40 95 97 40 95 97 40 95 97 40 95 97 40 95 97 40 95 97 40 95 97 40 95 97 40 95 97 40 95 97 40}
      - {series: 'yarn_resourcemanager_heap_max_bytes{job="yarn",yarn_cluster="well",instance="a",resourcemanager="rm1"}', values: 100x200}
    alert_rule_test:
      - {eval_time: 14m, alertname: YarnResourceManagerHeapHigh}
      - eval_time: 15m
        alertname: YarnResourceManagerHeapHigh
        exp_alerts: &ResourceManagerHeapHigh
          - exp_labels: {severity: warning, job: yarn, yarn_cluster: east, resourcemanager: rm1}
            exp_annotations:
              summary: A YARN ResourceManager's heap is nearly full.
              description: The heap of rm1 in east has stayed nearly full through every collection.
              runbook: /runbooks/YarnResourceManagerHeapHigh
      - {eval_time: 22m, alertname: YarnResourceManagerHeapHigh, exp_alerts: *ResourceManagerHeapHigh}

  - name: YarnResourceManagerGCHigh fires, and not for one long pause
    interval: 1m
    input_series:
      - {series: 'yarn_resourcemanager_gc_seconds_total{job="yarn",yarn_cluster="east",instance="a",resourcemanager="rm1"}', values: 0+40x200}
      - {series: 'yarn_resourcemanager_gc_seconds_total{job="yarn",yarn_cluster="east",instance="b",resourcemanager="rm1"}', values: 0+40x200}
      - {series: 'yarn_resourcemanager_gc_seconds_total{job="yarn",yarn_cluster="well",instance="a",resourcemanager="rm1"}', values: 0 0 120+1x200}
    alert_rule_test:
      - {eval_time: 11m, alertname: YarnResourceManagerGCHigh}
      - eval_time: 12m
        alertname: YarnResourceManagerGCHigh
        exp_alerts: &ResourceManagerGCHigh
          - exp_labels: {severity: warning, job: yarn, yarn_cluster: east, resourcemanager: rm1}
            exp_annotations:
              summary: A YARN ResourceManager is busy collecting garbage.
              description: rm1 in east spends much of its time collecting garbage.
              runbook: /runbooks/YarnResourceManagerGCHigh
      - {eval_time: 19m, alertname: YarnResourceManagerGCHigh, exp_alerts: *ResourceManagerGCHigh}

  - name: YarnResourceManagerSlow fires, and not for the bulk replies of a large cluster
    interval: 1m
    input_series:
      - {series: 'yarn_exporter_source_duration_seconds{job="yarn",yarn_cluster="east",instance="a",source="totals"}', values: 3x200}
      - {series: 'yarn_exporter_source_duration_seconds{job="yarn",yarn_cluster="east",instance="b",source="totals"}', values: 3x200}
      - {series: 'yarn_exporter_source_duration_seconds{job="yarn",yarn_cluster="well",instance="a",source="totals"}', values: 0.01x200}
      - {series: 'yarn_exporter_source_duration_seconds{job="yarn",yarn_cluster="well",instance="a",source="nodes"}', values: 5x200}
    alert_rule_test:
      - {eval_time: 14m, alertname: YarnResourceManagerSlow}
      - eval_time: 15m
        alertname: YarnResourceManagerSlow
        exp_alerts: &ResourceManagerSlow
          - exp_labels: {severity: warning, job: yarn, yarn_cluster: east}
            exp_annotations:
              summary: The YARN ResourceManager answers slowly.
              description: The active ResourceManager of east takes seconds over its cheapest request.
              runbook: /runbooks/YarnResourceManagerSlow
      - {eval_time: 22m, alertname: YarnResourceManagerSlow, exp_alerts: *ResourceManagerSlow}

  - name: YarnReportedMetricsWrong fires, and not for work in labelled partitions, which Hadoop leaves out
    interval: 1m
    input_series:
      - {series: 'yarn_cluster_reported_allocated_memory_bytes{job="yarn",yarn_cluster="east",instance="a"}', values: 90x200}
      - {series: 'yarn_cluster_allocated_memory_bytes{job="yarn",yarn_cluster="east",instance="a"}', values: 10x200}
      - {series: 'yarn_cluster_capacity_memory_bytes{job="yarn",yarn_cluster="east",instance="a"}', values: 100x200}
      - {series: 'yarn_cluster_reported_allocated_memory_bytes{job="yarn",yarn_cluster="east",instance="b"}', values: 90x200}
      - {series: 'yarn_cluster_allocated_memory_bytes{job="yarn",yarn_cluster="east",instance="b"}', values: 10x200}
      - {series: 'yarn_cluster_capacity_memory_bytes{job="yarn",yarn_cluster="east",instance="b"}', values: 100x200}
      - {series: 'yarn_cluster_reported_allocated_memory_bytes{job="yarn",yarn_cluster="well",instance="a"}', values: 10x200}
      - {series: 'yarn_cluster_allocated_memory_bytes{job="yarn",yarn_cluster="well",instance="a"}', values: 90x200}
      - {series: 'yarn_cluster_capacity_memory_bytes{job="yarn",yarn_cluster="well",instance="a"}', values: 100x200}
    alert_rule_test:
      - {eval_time: 29m, alertname: YarnReportedMetricsWrong}
      - eval_time: 30m
        alertname: YarnReportedMetricsWrong
        exp_alerts: &ReportedMetricsWrong
          - exp_labels: {severity: info, job: yarn, yarn_cluster: east}
            exp_annotations:
              summary: YARN's own totals are wrong.
              description: The allocated memory that east reports is negative, or far more than its nodes hold.
              runbook: /runbooks/YarnReportedMetricsWrong
      - {eval_time: 37m, alertname: YarnReportedMetricsWrong, exp_alerts: *ReportedMetricsWrong}
