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
