# In each, the cluster "east" has the fault, and "well" its look-alike.
rule_files: [../alerts.yml]
evaluation_interval: 1m

tests:
  - name: YarnAssignmentRateCollapsed fires, and not for a full cluster
    interval: 1m
    input_series:
      - {series: 'yarn_containers_assigned_per_second{job="yarn",yarn_cluster="east",instance="a",window="1m"}', values: 100x29 2x170}
      - {series: 'yarn_containers_assigned_per_second{job="yarn",yarn_cluster="east",instance="a",window="5m"}', values: 100x29 2x170}
      - {series: 'yarn_schedulable_applications{job="yarn",yarn_cluster="east",instance="a"}', values: 3x200}
      - {series: 'yarn_containers_assigned_per_second{job="yarn",yarn_cluster="east",instance="b",window="1m"}', values: 100x29 2x170}
      - {series: 'yarn_containers_assigned_per_second{job="yarn",yarn_cluster="east",instance="b",window="5m"}', values: 100x29 2x170}
      - {series: 'yarn_schedulable_applications{job="yarn",yarn_cluster="east",instance="b"}', values: 3x200}
      - {series: 'yarn_containers_assigned_per_second{job="yarn",yarn_cluster="well",instance="a",window="1m"}', values: 100x29 0x170}
      - {series: 'yarn_containers_assigned_per_second{job="yarn",yarn_cluster="well",instance="a",window="5m"}', values: 100x29 0x170}
      - {series: 'yarn_schedulable_applications{job="yarn",yarn_cluster="well",instance="a"}', values: 0x200}
    alert_rule_test:
      - {eval_time: 39m, alertname: YarnAssignmentRateCollapsed}
      - eval_time: 40m
        alertname: YarnAssignmentRateCollapsed
        exp_alerts: &AssignmentRateCollapsed
          - exp_labels: {severity: warning, job: yarn, yarn_cluster: east}
            exp_annotations:
              summary: The YARN scheduler assigns far less than it could.
              description: east assigns a small part of its usual containers, although work that is within every limit would fit.
              runbook: /runbooks/YarnAssignmentRateCollapsed
      - {eval_time: 47m, alertname: YarnAssignmentRateCollapsed, exp_alerts: *AssignmentRateCollapsed}

  - name: YarnSchedulerSaturated fires, and not for a busy scheduler that keeps up
    interval: 1m
    input_series:
      - {series: 'yarn_scheduler_busy_ratio{job="yarn",yarn_cluster="east",instance="a"}', values: 0.98x200}
      - {series: 'yarn_schedulable_applications{job="yarn",yarn_cluster="east",instance="a"}', values: 3x200}
      - {series: 'yarn_scheduler_busy_ratio{job="yarn",yarn_cluster="east",instance="b"}', values: 0.98x200}
      - {series: 'yarn_schedulable_applications{job="yarn",yarn_cluster="east",instance="b"}', values: 3x200}
      - {series: 'yarn_scheduler_busy_ratio{job="yarn",yarn_cluster="well",instance="a"}', values: 0.98x200}
      - {series: 'yarn_schedulable_applications{job="yarn",yarn_cluster="well",instance="a"}', values: 0x200}
    alert_rule_test:
      - {eval_time: 29m, alertname: YarnSchedulerSaturated}
      - eval_time: 30m
        alertname: YarnSchedulerSaturated
        exp_alerts: &SchedulerSaturated
          - exp_labels: {severity: warning, job: yarn, yarn_cluster: east}
            exp_annotations:
              summary: The YARN scheduler cannot keep up.
              description: The scheduler's thread in east is always busy, while work that would fit waits.
              runbook: /runbooks/YarnSchedulerSaturated
      - {eval_time: 37m, alertname: YarnSchedulerSaturated, exp_alerts: *SchedulerSaturated}

  - name: YarnEventBacklog fires, and not for a burst that drains
    interval: 1m
    input_series:
      - {series: 'yarn_event_queue_length{job="yarn",yarn_cluster="east",instance="a",dispatcher="scheduler"}', values: 20000+5000x200}
      - {series: 'yarn_event_queue_length{job="yarn",yarn_cluster="east",instance="b",dispatcher="scheduler"}', values: 20000+5000x200}
      - {series: 'yarn_event_queue_length{job="yarn",yarn_cluster="well",instance="a",dispatcher="scheduler"}', values: 90000x3 10x190}
    alert_rule_test:
      - {eval_time: 9m, alertname: YarnEventBacklog}
      - eval_time: 10m
        alertname: YarnEventBacklog
        exp_alerts: &EventBacklog
          - exp_labels: {severity: warning, job: yarn, yarn_cluster: east, dispatcher: scheduler}
            exp_annotations:
              summary: Events pile up in the YARN ResourceManager.
              description: The scheduler event queue of east does not drain.
              runbook: /runbooks/YarnEventBacklog
      - {eval_time: 17m, alertname: YarnEventBacklog, exp_alerts: *EventBacklog}

  - name: YarnReservationHeldLong fires, and not for reservations that turn over, or a full cluster
    interval: 1m
    input_series:
      - {series: 'yarn_queue_longest_reservation_seconds{job="yarn",yarn_cluster="east",instance="a",queue="root.a",leaf="true",partition="_default"}', values: 3700+60x5 0+60x190}
      - {series: 'yarn_queue_longest_reservation_seconds{job="yarn",yarn_cluster="east",instance="b",queue="root.a",leaf="true",partition="_default"}', values: 3700+60x5 0+60x190}
      - {series: 'yarn_queue_longest_reservation_seconds{job="yarn",yarn_cluster="well",instance="a",queue="root.a",leaf="true",partition="_default"}', values: 300x200}
      - {series: 'yarn_queue_longest_reservation_seconds{job="yarn",yarn_cluster="full",instance="a",queue="root.a",leaf="true",partition="_default"}', values: 3700+60x200}
      - {series: 'yarn_partition_allocated_memory_bytes{job="yarn",yarn_cluster="full",instance="a",partition="_default"}', values: 85x200}
      - {series: 'yarn_partition_reserved_memory_bytes{job="yarn",yarn_cluster="full",instance="a",partition="_default"}', values: 10x200}
      - {series: 'yarn_partition_capacity_memory_bytes{job="yarn",yarn_cluster="full",instance="a",partition="_default"}', values: 100x200}
    alert_rule_test:
      - {eval_time: 4m, alertname: YarnReservationHeldLong}
      - eval_time: 5m
        alertname: YarnReservationHeldLong
        exp_alerts: &ReservationHeldLong
          - exp_labels: {severity: warning, job: yarn, yarn_cluster: east, queue: root.a, partition: _default}
            exp_annotations:
              summary: A YARN reservation has been held for a long time.
              description: An application in root.a of east has held a reservation in the partition _default for a long time without gaining a container.
              runbook: /runbooks/YarnReservationHeldLong
      - {eval_time: 12m, alertname: YarnReservationHeldLong, exp_alerts: *ReservationHeldLong}

  - name: YarnReservationsPileUp fires, and not for a few reservations
    interval: 1m
    input_series:
      - {series: 'yarn_partition_reserved_memory_bytes{job="yarn",yarn_cluster="east",instance="a",partition="gpu"}', values: 50x200}
      - {series: 'yarn_partition_capacity_memory_bytes{job="yarn",yarn_cluster="east",instance="a",partition="gpu"}', values: 100x200}
      - {series: 'yarn_partition_reserved_memory_bytes{job="yarn",yarn_cluster="east",instance="b",partition="gpu"}', values: 50x200}
      - {series: 'yarn_partition_capacity_memory_bytes{job="yarn",yarn_cluster="east",instance="b",partition="gpu"}', values: 100x200}
      - {series: 'yarn_partition_reserved_memory_bytes{job="yarn",yarn_cluster="well",instance="a",partition="gpu"}', values: 5x200}
      - {series: 'yarn_partition_capacity_memory_bytes{job="yarn",yarn_cluster="well",instance="a",partition="gpu"}', values: 100x200}
    alert_rule_test:
      - {eval_time: 29m, alertname: YarnReservationsPileUp}
      - eval_time: 30m
        alertname: YarnReservationsPileUp
        exp_alerts: &ReservationsPileUp
          - exp_labels: {severity: info, job: yarn, yarn_cluster: east, partition: gpu}
            exp_annotations:
              summary: Much of a YARN partition is reserved.
              description: Reservations cover much of the partition gpu in east, whose free memory is in pieces too small for the requests.
              runbook: /runbooks/YarnReservationsPileUp
      - {eval_time: 37m, alertname: YarnReservationsPileUp, exp_alerts: *ReservationsPileUp}
