rule_files: [../alerts.yml, ../recording.yml]
evaluation_interval: 1m
tests:
  - name: the state directory cannot be written
    interval: 1m
    input_series:
      - series: yarn_exporter_state_writable{instance="a"}
        values: 1 0x30
    alert_rule_test:
      - {eval_time: 10m, alertname: YarnExporterHistoryAtRisk}
      - eval_time: 20m
        alertname: YarnExporterHistoryAtRisk
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: The YARN exporter cannot write its history, or a part of it is damaged.
              description: a cannot write to its state directory, so a restart would lose the new incidents.
              runbook: /runbooks/YarnExporterHistoryAtRisk

  - name: a damaged file has been set aside
    interval: 1m
    input_series:
      - series: yarn_exporter_state_writable{instance="a"}
        values: 1x30
      - series: yarn_exporter_state_damaged_files{instance="a"}
        values: 0 1x30
    alert_rule_test:
      - {eval_time: 10m, alertname: YarnExporterHistoryAtRisk}
      - eval_time: 20m
        alertname: YarnExporterHistoryAtRisk
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: The YARN exporter cannot write its history, or a part of it is damaged.
              description: a has set damaged files of its history aside.
              runbook: /runbooks/YarnExporterHistoryAtRisk

  - name: the oldest replica restarts, and later the other returns under another name
    interval: 1m
    input_series:
      - {series: 'yarn_usage_start_timestamp_seconds{instance="a"}', values: 1x5 9x24}
      - {series: 'yarn_usage_incomplete{instance="a", reason="unread"}', values: 0x30}
      - {series: 'yarn_queue_allocated_vcore_seconds_total{instance="a", queue="q"}', values: 0+60x5 10+60x24}
      - {series: 'yarn_usage_start_timestamp_seconds{instance="b"}', values: 2x15 stale}
      - {series: 'yarn_usage_incomplete{instance="b", reason="unread"}', values: 0x15 stale}
      - {series: 'yarn_queue_allocated_vcore_seconds_total{instance="b", queue="q"}', values: 5000+60x15 stale}
      - {series: 'yarn_usage_start_timestamp_seconds{instance="c"}', values: _x17 20x13}
      - {series: 'yarn_usage_incomplete{instance="c", reason="unread"}', values: _x17 0x13}
      - {series: 'yarn_queue_allocated_vcore_seconds_total{instance="c", queue="q"}', values: _x17 0+60x13}
    promql_expr_test:
      - expr: sum(sum_over_time(queue:yarn_allocated_vcore_seconds:increase1m[1h]))
        eval_time: 31m
        exp_samples: [{labels: '{}', value: 1800}]

  - name: one replica cannot reach Hadoop, and then catches up
    interval: 1m
    input_series:
      - {series: 'yarn_usage_start_timestamp_seconds{instance="a"}', values: 1x30}
      - {series: 'yarn_usage_incomplete{instance="a", reason="unread"}', values: 0x5 1x14 0x9}
      - {series: 'yarn_queue_allocated_vcore_seconds_total{instance="a", queue="q"}', values: 0+60x5 300x14 1260+60x9}
      - {series: 'yarn_usage_start_timestamp_seconds{instance="b"}', values: 2x30}
      - {series: 'yarn_usage_incomplete{instance="b", reason="unread"}', values: 0x30}
      - {series: 'yarn_queue_allocated_vcore_seconds_total{instance="b", queue="q"}', values: 0+60x30}
    promql_expr_test:
      - expr: sum(sum_over_time(queue:yarn_allocated_vcore_seconds:increase1m[1h]))
        eval_time: 31m
        exp_samples: [{labels: '{}', value: 1800}]

  - name: the only replica is not scraped for five minutes
    interval: 1m
    input_series:
      - {series: 'yarn_usage_start_timestamp_seconds{instance="a"}', values: 1x9 stale _x4 1x15}
      - {series: 'yarn_usage_incomplete{instance="a", reason="unread"}', values: 0x9 stale _x4 0x15}
      - {series: 'yarn_queue_allocated_vcore_seconds_total{instance="a", queue="q"}', values: 0+60x9 stale _x4 900+60x15}
    promql_expr_test:
      - expr: sum(sum_over_time(queue:yarn_allocated_vcore_seconds:increase1m[1h]))
        eval_time: 31m
        exp_samples: [{labels: '{}', value: 1800}]

  - name: the only replica is down for ten minutes, shows its saved counter once, and then adds what it missed
    interval: 30s
    input_series:
      - {series: 'yarn_usage_start_timestamp_seconds{instance="a"}', values: 1x20 stale _x18 9x40}
      - {series: 'yarn_usage_incomplete{instance="a", reason="unread"}', values: 0x20 stale _x18 0x40}
      - {series: 'yarn_queue_allocated_vcore_seconds_total{instance="a", queue="q"}', values: 0+30x20 stale _x18 600 1230+30x39}
    promql_expr_test:
      - expr: sum(sum_over_time(queue:yarn_allocated_vcore_seconds:increase1m[2h]))
        eval_time: 41m
        exp_samples: [{labels: '{}', value: 2400}]

  - name: the same after a downtime that is longer than the rule looks back
    interval: 30s
    input_series:
      - {series: 'yarn_usage_start_timestamp_seconds{instance="a"}', values: 1x20 stale _x58 9x40}
      - {series: 'yarn_usage_incomplete{instance="a", reason="unread"}', values: 0x20 stale _x58 0x40}
      - {series: 'yarn_queue_allocated_vcore_seconds_total{instance="a", queue="q"}', values: 0+30x20 stale _x58 600 2430+30x39}
    promql_expr_test:
      - expr: sum(sum_over_time(queue:yarn_allocated_vcore_seconds:increase1m[2h]))
        eval_time: 61m
        exp_samples: [{labels: '{}', value: 3600}]

  - name: the last minute is not counted yet, because a scrape may still add to it
    interval: 15s
    input_series:
      - {series: 'yarn_usage_start_timestamp_seconds{instance="a"}', values: 1x40}
      - {series: 'yarn_queue_allocated_vcore_seconds_total{instance="a", queue="q"}', values: 0+15x40}
    promql_expr_test:
      - expr: sum(sum_over_time(queue:yarn_allocated_vcore_seconds:increase1m[1h]))
        eval_time: 10m
        exp_samples: [{labels: '{}', value: 540}]

  - name: replicas differ about who is past the limit
    interval: 1m
    input_series:
      - {series: 'yarn_usage_start_timestamp_seconds{instance="a"}', values: 1x30}
      - {series: 'yarn_usage_incomplete{instance="a", reason="unread"}', values: 0x30}
      - {series: 'yarn_user_allocated_vcore_seconds_total{instance="a", queue="q", user="_other"}', values: 0+60x30}
      - {series: 'yarn_usage_start_timestamp_seconds{instance="b"}', values: 2x30}
      - {series: 'yarn_usage_incomplete{instance="b", reason="unread"}', values: 0x30}
      - {series: 'yarn_user_allocated_vcore_seconds_total{instance="b", queue="q", user="dave"}', values: 0+60x30}
    promql_expr_test:
      - expr: sum(sum_over_time(user:yarn_allocated_vcore_seconds:increase1m[1h]))
        eval_time: 31m
        exp_samples: [{labels: '{}', value: 1800}]

  - name: a user's waste goes to the queues by what they were allocated
    interval: 1m
    input_series:
      - {series: yarn_usage_start_timestamp_seconds, values: 1x9}
      - {series: 'yarn_user_allocated_vcore_seconds_total{user="u", queue="p"}', values: 0+300x9}
      - {series: 'yarn_user_allocated_vcore_seconds_total{user="u", queue="q"}', values: 0+100x9}
      - {series: 'yarn_user_allocated_vcore_seconds_total{user="unmeasured", queue="q"}', values: 0+100x9}
      - {series: 'yarn_nodemanager_user_allocated_vcore_seconds_total{user="u", node="n"}', values: 0+240x9}
      - {series: 'yarn_nodemanager_user_used_vcore_seconds_total{user="u", node="n"}', values: 0+60x9}
    promql_expr_test:
      - expr: sum by (user, queue) (user_queue:yarn_unused_vcore_seconds:increase1m)
        eval_time: 9m
        exp_samples: [{labels: '{user="u", queue="p"}', value: 225}, {labels: '{user="u", queue="q"}', value: 75}]

  - name: start delays are counted once, by two replicas of which the oldest restarts
    interval: 15s
    input_series:
      - {series: 'yarn_usage_start_timestamp_seconds{instance="a"}', values: 1x60 9x59}
      - {series: 'yarn_usage_incomplete{instance="a", reason="unread"}', values: 0x120}
      - {series: 'yarn_queue_start_delay_seconds_bucket{instance="a", queue="q", le="10"}', values: 0x20 3+3x39 0+3x59}
      - {series: 'yarn_queue_start_delay_seconds_bucket{instance="a", queue="q", le="+Inf"}', values: 0x20 4+4x39 0+4x59}
      - {series: 'yarn_usage_start_timestamp_seconds{instance="b"}', values: 2x120}
      - {series: 'yarn_usage_incomplete{instance="b", reason="unread"}', values: 0x120}
      - {series: 'yarn_queue_start_delay_seconds_bucket{instance="b", queue="q", le="10"}', values: 0x20 3+3x79 240x19}
      - {series: 'yarn_queue_start_delay_seconds_bucket{instance="b", queue="q", le="+Inf"}', values: 0x20 4+4x79 320x19}
    promql_expr_test:
      - expr: round(sum by (le) (sum_over_time(queue:yarn_start_delay_seconds_bucket:increase1m[1h])), 10)
        eval_time: 31m
        exp_samples: [{labels: '{le="10"}', value: 240}, {labels: '{le="+Inf"}', value: 320}]

  - name: the first quick start after slow ones is not taken for a slow one
    interval: 14s
    input_series:
      - {series: 'yarn_usage_start_timestamp_seconds{instance="a"}', values: 1x200}
      - {series: 'yarn_usage_incomplete{instance="a", reason="unread"}', values: 0x200}
      - {series: 'yarn_queue_start_delay_seconds_bucket{instance="a", queue="q", le="1"}', values: 0x101 1x99}
      - {series: 'yarn_queue_start_delay_seconds_bucket{instance="a", queue="q", le="900"}', values: 5x101 6x99}
      - {series: 'yarn_queue_start_delay_seconds_bucket{instance="a", queue="q", le="+Inf"}', values: 5x101 6x99}
    promql_expr_test:
      - expr: ceil(histogram_quantile(0.95, sum by (le) (sum_over_time(queue:yarn_start_delay_seconds_bucket:increase1m[20m]))))
        eval_time: 31m
        exp_samples: [{labels: '{}', value: 1}]

  - name: the restart of a lone exporter takes no starts away
    interval: 15s
    # The starts come evenly. A single jump at the edge of a range counts once in Prometheus 3, and twice in Prometheus 2.
    input_series:
      - {series: 'yarn_usage_start_timestamp_seconds{instance="a"}', values: 1x60 9x59}
      - {series: 'yarn_usage_incomplete{instance="a", reason="unread"}', values: 0x120}
      - {series: 'yarn_queue_start_delay_seconds_bucket{instance="a", queue="q", le="+Inf"}', values: 0x20 2+2x24 50x14 0x20 0.5+0.5x19 10x18}
    promql_expr_test:
      - expr: round(sum(sum_over_time(queue:yarn_start_delay_seconds_bucket:increase1m[1h])), 10)
        eval_time: 31m
        exp_samples: [{labels: '{}', value: 60}]
