rule_files: [../recording.yml]

tests:
  - name: replicas count once, and an empty partition has no ratio
    input_series:
      - {series: 'yarn_partition_allocated_memory_bytes{instance="a",partition="p"}', values: 1}
      - {series: 'yarn_partition_allocated_memory_bytes{instance="b",partition="p"}', values: 1}
      - {series: 'yarn_partition_capacity_memory_bytes{instance="a",partition="p"}', values: 4}
      - {series: 'yarn_partition_capacity_memory_bytes{instance="b",partition="p"}', values: 4}
      - {series: 'yarn_partition_allocated_vcores{instance="a",partition="empty"}', values: 0}
      - {series: 'yarn_partition_capacity_vcores{instance="a",partition="empty"}', values: 0}
      - {series: 'yarn_queue_waiting_applications{instance="a",queue="root",leaf="false",reason="am_limit"}', values: 3}
      - {series: 'yarn_queue_waiting_applications{instance="a",queue="root.a",leaf="true",reason="am_limit"}', values: 3}
    promql_expr_test:
      - expr: '{__name__=~".*:.*"}'
        exp_samples:
          - {labels: 'partition:yarn_allocated_memory:ratio{partition="p"}', value: 0.25}
          - {labels: 'reason:yarn_waiting_applications:sum{reason="am_limit"}', value: 3}
