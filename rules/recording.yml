# What the dashboards repeat. The alerts need none of these.
groups:
  - name: yarn-recording
    rules:
      - record: partition:yarn_allocated_memory:ratio
        expr: max without (instance, pod) (yarn_partition_allocated_memory_bytes / (yarn_partition_capacity_memory_bytes > 0))
      - record: partition:yarn_allocated_vcores:ratio
        expr: max without (instance, pod) (yarn_partition_allocated_vcores / (yarn_partition_capacity_vcores > 0))
      - record: queue:yarn_used_memory_of_max:ratio
        expr: max without (instance, pod, leaf) (yarn_queue_used_memory_bytes{leaf="true"} / (yarn_queue_max_memory_bytes > 0))
      - record: reason:yarn_waiting_applications:sum
        expr: max without (instance, pod, queue, leaf) (yarn_queue_waiting_applications{queue="root"})

  # Each of these is what a counter rose by in one minute, so sum_over_time gives the total for any range. The interval must be that minute.
  # The minute ends a minute ago. A sample bears the time at which its scrape began, so a rule about now would miss the rise in a scrape that still runs.
  - name: yarn-usage
    interval: 1m
    rules:
      # One replica counts for each minute: the oldest that has been reading Hadoop for the last two, or else the oldest.
      # One that has just come back would add again what the other has counted meanwhile.
      - record: instance:yarn_usage_lead:rank
        expr: |
          bottomk without (instance, pod) (1,
            yarn_usage_start_timestamp_seconds offset 1m
              and ignoring (reason) max_over_time(yarn_usage_incomplete{reason="unread"}[2m] offset 1m) == 0
              and yarn_usage_start_timestamp_seconds offset 2m == yarn_usage_start_timestamp_seconds offset 1m
              and yarn_usage_start_timestamp_seconds offset 3m
            or yarn_usage_start_timestamp_seconds offset 1m + 1e10)
      # A list that cannot be read for a moment loses nothing.
      - record: reason:yarn_usage_incomplete:max
        expr: |
          max without (instance, pod) ((
            yarn_usage_incomplete{reason!="unread"} offset 1m
            or min_over_time(yarn_usage_incomplete[10m] offset 1m) and yarn_usage_incomplete offset 11m
          ) and on (instance, yarn_cluster) instance:yarn_usage_lead:rank)
      - record: queue:yarn_allocated_memory_byte_seconds:increase1m
        expr: |
          sum without (instance, pod) ((
            (yarn_queue_allocated_memory_byte_seconds_total offset 1m - last_over_time(yarn_queue_allocated_memory_byte_seconds_total[15m] offset 2m)) >= 0
            or yarn_queue_allocated_memory_byte_seconds_total offset 1m - min_over_time(yarn_queue_allocated_memory_byte_seconds_total[1m] offset 1m)
          ) and on (instance, yarn_cluster) instance:yarn_usage_lead:rank)
      - record: queue:yarn_allocated_vcore_seconds:increase1m
        expr: |
          sum without (instance, pod) ((
            (yarn_queue_allocated_vcore_seconds_total offset 1m - last_over_time(yarn_queue_allocated_vcore_seconds_total[15m] offset 2m)) >= 0
            or yarn_queue_allocated_vcore_seconds_total offset 1m - min_over_time(yarn_queue_allocated_vcore_seconds_total[1m] offset 1m)
          ) and on (instance, yarn_cluster) instance:yarn_usage_lead:rank)
      - record: queue:yarn_allocated_resource_seconds:increase1m
        expr: |
          sum without (instance, pod) ((
            (yarn_queue_allocated_resource_seconds_total offset 1m - last_over_time(yarn_queue_allocated_resource_seconds_total[15m] offset 2m)) >= 0
            or yarn_queue_allocated_resource_seconds_total offset 1m - min_over_time(yarn_queue_allocated_resource_seconds_total[1m] offset 1m)
          ) and on (instance, yarn_cluster) instance:yarn_usage_lead:rank)
      - record: user:yarn_allocated_memory_byte_seconds:increase1m
        expr: |
          sum without (instance, pod) ((
            (yarn_user_allocated_memory_byte_seconds_total offset 1m - last_over_time(yarn_user_allocated_memory_byte_seconds_total[15m] offset 2m)) >= 0
            or yarn_user_allocated_memory_byte_seconds_total offset 1m - min_over_time(yarn_user_allocated_memory_byte_seconds_total[1m] offset 1m)
          ) and on (instance, yarn_cluster) instance:yarn_usage_lead:rank)
      - record: user:yarn_allocated_vcore_seconds:increase1m
        expr: |
          sum without (instance, pod) ((
            (yarn_user_allocated_vcore_seconds_total offset 1m - last_over_time(yarn_user_allocated_vcore_seconds_total[15m] offset 2m)) >= 0
            or yarn_user_allocated_vcore_seconds_total offset 1m - min_over_time(yarn_user_allocated_vcore_seconds_total[1m] offset 1m)
          ) and on (instance, yarn_cluster) instance:yarn_usage_lead:rank)
      - record: user:yarn_allocated_resource_seconds:increase1m
        expr: |
          sum without (instance, pod) ((
            (yarn_user_allocated_resource_seconds_total offset 1m - last_over_time(yarn_user_allocated_resource_seconds_total[15m] offset 2m)) >= 0
            or yarn_user_allocated_resource_seconds_total offset 1m - min_over_time(yarn_user_allocated_resource_seconds_total[1m] offset 1m)
          ) and on (instance, yarn_cluster) instance:yarn_usage_lead:rank)
      - record: user:yarn_preempted_memory_byte_seconds:increase1m
        expr: |
          sum without (instance, pod) ((
            (yarn_user_preempted_memory_byte_seconds_total offset 1m - last_over_time(yarn_user_preempted_memory_byte_seconds_total[15m] offset 2m)) >= 0
            or yarn_user_preempted_memory_byte_seconds_total offset 1m - min_over_time(yarn_user_preempted_memory_byte_seconds_total[1m] offset 1m)
          ) and on (instance, yarn_cluster) instance:yarn_usage_lead:rank)
      - record: queue:yarn_waiting_seconds:increase1m
        expr: |
          sum without (instance, pod) ((
            (yarn_queue_waiting_seconds_total offset 1m - last_over_time(yarn_queue_waiting_seconds_total[15m] offset 2m)) >= 0
            or yarn_queue_waiting_seconds_total offset 1m - min_over_time(yarn_queue_waiting_seconds_total[1m] offset 1m)
          ) and on (instance, yarn_cluster) instance:yarn_usage_lead:rank)
      - record: queue:yarn_below_guarantee_seconds:increase1m
        expr: |
          sum without (instance, pod) ((
            (yarn_queue_below_guarantee_seconds_total offset 1m - last_over_time(yarn_queue_below_guarantee_seconds_total[15m] offset 2m)) >= 0
            or yarn_queue_below_guarantee_seconds_total offset 1m - min_over_time(yarn_queue_below_guarantee_seconds_total[1m] offset 1m)
          ) and on (instance, yarn_cluster) instance:yarn_usage_lead:rank)
      # Quantiles need no exact totals, and the form above is too slow for a dozen buckets in each of thousands of queues.
      # rate() would stretch a bucket that begins at zero less than the others, and so make up slow starts.
      - record: queue:yarn_start_delay_seconds_bucket:increase1m
        expr: |
          sum without (instance, pod) (
            delta(yarn_queue_start_delay_seconds_bucket[2m] offset 1m) >= 0 and on (instance, yarn_cluster) instance:yarn_usage_lead:rank) / 2
      - record: user:yarn_measured_allocated_memory_byte_seconds:increase1m
        expr: 60 * sum by (yarn_cluster, user) (rate(yarn_nodemanager_user_allocated_memory_byte_seconds_total[2m]))
      - record: user:yarn_measured_used_memory_byte_seconds:increase1m
        expr: 60 * sum by (yarn_cluster, user) (rate(yarn_nodemanager_user_used_memory_byte_seconds_total[2m]))
      - record: user:yarn_measured_allocated_vcore_seconds:increase1m
        expr: 60 * sum by (yarn_cluster, user) (rate(yarn_nodemanager_user_allocated_vcore_seconds_total[2m]))
      - record: user:yarn_measured_used_vcore_seconds:increase1m
        expr: 60 * sum by (yarn_cluster, user) (rate(yarn_nodemanager_user_used_vcore_seconds_total[2m]))
      # A node does not know a container's queue. So a user's waste goes to the queues in the parts in which they were allocated.
      - record: user_queue:yarn_unused_memory_byte_seconds:increase1m
        expr: |
          user:yarn_allocated_memory_byte_seconds:increase1m * on (yarn_cluster, user) group_left ()
          clamp_min(1 - user:yarn_measured_used_memory_byte_seconds:increase1m / (user:yarn_measured_allocated_memory_byte_seconds:increase1m > 0), 0)
      - record: user_queue:yarn_unused_vcore_seconds:increase1m
        expr: |
          user:yarn_allocated_vcore_seconds:increase1m * on (yarn_cluster, user) group_left ()
          clamp_min(1 - user:yarn_measured_used_vcore_seconds:increase1m / (user:yarn_measured_allocated_vcore_seconds:increase1m > 0), 0)
      # Over all of an application's nodes, for as much of the last five minutes as it has been measured.
      - record: application:yarn_used_vcores:ratio
        expr: |
          sum by (yarn_cluster, application, user) (sum_over_time(yarn_nodemanager_application_used_vcores[5m]))
          / sum by (yarn_cluster, application, user) (sum_over_time(yarn_nodemanager_application_allocated_vcores[5m]))
      - record: application:yarn_used_memory:ratio
        expr: |
          sum by (yarn_cluster, application, user) (max_over_time(yarn_nodemanager_application_used_memory_bytes[5m]))
          / sum by (yarn_cluster, application, user) (max_over_time(yarn_nodemanager_application_allocated_memory_bytes[5m]))
      - record: application:yarn_allocated_memory_bytes:sum
        expr: sum by (yarn_cluster, application, user) (yarn_nodemanager_application_allocated_memory_bytes)
