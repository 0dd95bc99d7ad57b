# Generated from rules/ by "make generated". Give it the labels that your Prometheus's ruleSelector wants.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: yarn
spec:
  groups:
    - name: yarn-availability
      rules:
        - alert: YarnNoActiveResourceManager
          # One replica that is cut off from the cluster does not outvote one that sees an active ResourceManager.
          expr: |
            max without (instance, pod, kind, severity) (yarn_findings{kind="no_active_resourcemanager"}) > 0
            unless max without (instance, pod) (yarn_up) == 1
          for: 1m
          keep_firing_for: 5m
          labels:
            severity: critical
          annotations:
            summary: No YARN ResourceManager is active.
            description: >-
              Every ResourceManager of {{ or $labels.yarn_cluster $labels.job }} is standby or does not answer,
              so nothing can be submitted or scheduled.
            runbook: /runbooks/YarnNoActiveResourceManager

        - alert: YarnResourceManagerFlapping
          expr: |
            changes(max without (instance, pod, resourcemanager) (yarn_resourcemanager_active_since_timestamp_seconds)[1h:1m])
            >= 3 # Threshold: failovers and restarts in an hour.
          for: 2m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: The active YARN ResourceManager keeps changing.
            description: >-
              A ResourceManager of {{ or $labels.yarn_cluster $labels.job }} has become active three times or more within an
              hour.
            runbook: /runbooks/YarnResourceManagerFlapping

        - alert: YarnResourceManagerDown
          expr: |
            max without (instance, pod) (yarn_resourcemanager_up) == 0
            and ignoring (resourcemanager) max without (instance, pod) (yarn_up) == 1
          for: 15m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: A YARN ResourceManager does not answer.
            description: >-
              {{ $labels.resourcemanager }} of {{ or $labels.yarn_cluster $labels.job }} does not answer, or refuses the exporter,
              so the active one may have no standby.
            runbook: /runbooks/YarnResourceManagerDown

        - alert: YarnSeveralActiveResourceManagers
          expr: sum without (resourcemanager, state) (min without (instance, pod) (yarn_resourcemanager_ha_state{state="active"})) > 1
          for: 5m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: Several YARN ResourceManagers say that they are active.
            description: >-
              More than one ResourceManager of {{ or $labels.yarn_cluster $labels.job }} says that it is active.
            runbook: /runbooks/YarnSeveralActiveResourceManagers

        - alert: YarnSubmissionsHang
          expr: |
            max without (instance, pod, queue, leaf, reason) (yarn_queue_longest_wait_seconds{reason="state_store"})
            > 3 * 60 # Threshold: seconds.
            unless max without (instance, pod) (increase(yarn_cluster_applications_submitted_total[3m])) > 0
          for: 2m
          keep_firing_for: 5m
          labels:
            severity: critical
          annotations:
            summary: YARN accepts no applications.
            description: >-
              Applications in {{ or $labels.yarn_cluster $labels.job }} wait for the state store, and none has reached the
              scheduler for minutes.
            runbook: /runbooks/YarnSubmissionsHang

        - alert: YarnResourceManagerHeapHigh
          expr: |
            max without (instance, pod) (yarn_resourcemanager_heap_used_bytes / yarn_resourcemanager_heap_max_bytes)
            > 0.9 # Threshold: the part of the heap that no collection frees.
          for: 15m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: A YARN ResourceManager's heap is nearly full.
            description: >-
              The heap of {{ $labels.resourcemanager }} in {{ or $labels.yarn_cluster $labels.job }} has stayed nearly full
              through every collection.
            runbook: /runbooks/YarnResourceManagerHeapHigh

        - alert: YarnResourceManagerGCHigh
          expr: |
            max without (instance, pod) (rate(yarn_resourcemanager_gc_seconds_total[5m]))
            > 0.25 # Threshold: the part of the time.
          for: 10m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: A YARN ResourceManager is busy collecting garbage.
            description: >-
              {{ $labels.resourcemanager }} in {{ or $labels.yarn_cluster $labels.job }} spends much of its time collecting
              garbage.
            runbook: /runbooks/YarnResourceManagerGCHigh

        - alert: YarnResourceManagerSlow
          expr: |
            min without (instance, pod, source) (yarn_exporter_source_duration_seconds{source="totals"})
            > 2 # Threshold: seconds for a reply that takes milliseconds.
          for: 15m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: The YARN ResourceManager answers slowly.
            description: >-
              The active ResourceManager of {{ or $labels.yarn_cluster $labels.job }} takes seconds over its cheapest request.
            runbook: /runbooks/YarnResourceManagerSlow

        - alert: YarnReportedMetricsWrong
          expr: |
            max without (instance, pod) (yarn_cluster_reported_allocated_memory_bytes) < 0
            or max without (instance, pod) (yarn_cluster_reported_allocated_memory_bytes - yarn_cluster_allocated_memory_bytes)
            > max without (instance, pod) (yarn_cluster_capacity_memory_bytes) * 0.2 # Threshold: the part of the cluster.
          for: 30m
          keep_firing_for: 5m
          labels:
            severity: info
          annotations:
            summary: YARN's own totals are wrong.
            description: >-
              The allocated memory that {{ or $labels.yarn_cluster $labels.job }} reports is negative, or far more than its
              nodes hold.
            runbook: /runbooks/YarnReportedMetricsWrong

    - name: yarn-scheduling
      rules:
        - alert: YarnSchedulerStalled
          expr: max without (instance, pod, cause) (yarn_scheduler_stalled) == 1
          for: 1m
          keep_firing_for: 5m
          labels:
            severity: critical
          annotations:
            summary: The YARN scheduler has stalled.
            description: >-
              The scheduler of {{ or $labels.yarn_cluster $labels.job }} assigns no containers, although its ResourceManager answers.
            runbook: /runbooks/YarnSchedulerStalled

        - alert: YarnSchedulerStallSuspected
          expr: |
            max without (instance, pod, cause) (yarn_scheduler_stall_suspected) == 1
            unless max without (instance, pod, cause) (yarn_scheduler_stalled) == 1
          for: 5m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: The YARN scheduler may have stalled.
            description: >-
              The scheduler of {{ or $labels.yarn_cluster $labels.job }} assigns no containers, although work would fit.
              The exporter has no proof of a stall, so do not fail over on this alone.
            runbook: /runbooks/YarnSchedulerStallSuspected

        - alert: YarnReservationStuck
          expr: max without (instance, pod) (yarn_reservation_stuck) == 1
          # An application often gets its container elsewhere within seconds, which frees the node.
          for: 1m
          keep_firing_for: 5m
          labels:
            severity: critical
          annotations:
            summary: A reservation blocks a YARN node.
            description: >-
              {{ $labels.node }} in {{ or $labels.yarn_cluster $labels.job }} takes no work:
              {{ $labels.application }} (user {{ $labels.user }}, queue {{ $labels.queue }}) has reserved it and then blacklisted it.
            runbook: /runbooks/YarnReservationStuck

        - alert: YarnReservationSuspected
          expr: |
            max without (instance, pod) (yarn_reservation_suspected) == 1
            unless max without (instance, pod) (yarn_reservation_stuck)
          for: 10m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: A reservation may block a YARN node.
            description: >-
              {{ $labels.node }} in {{ or $labels.yarn_cluster $labels.job }} is idle, and
              {{ $labels.application }} (user {{ $labels.user }}, queue {{ $labels.queue }}) blacklists it while holding a reservation.
              The exporter cannot confirm that the reservation is on that node.
            runbook: /runbooks/YarnReservationSuspected

        - alert: YarnAssignmentRateCollapsed
          expr: |
            max without (instance, pod, window) (yarn_containers_assigned_per_second{window="1m"})
            < max without (instance, pod, window) (avg_over_time(yarn_containers_assigned_per_second{window="5m"}[6h] offset 15m))
            * 0.1 # Threshold: the part of the usual rate.
            and min without (instance, pod) (yarn_schedulable_applications) > 0
          for: 10m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: The YARN scheduler assigns far less than it could.
            description: >-
              {{ or $labels.yarn_cluster $labels.job }} assigns a small part of its usual containers, although work that is
              within every limit would fit.
            runbook: /runbooks/YarnAssignmentRateCollapsed

        - alert: YarnSchedulerSaturated
          expr: |
            max without (instance, pod) (yarn_scheduler_busy_ratio)
            > 0.9 # Threshold: the part of a core.
            and min without (instance, pod) (yarn_schedulable_applications) > 0
          for: 30m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: The YARN scheduler cannot keep up.
            description: >-
              The scheduler's thread in {{ or $labels.yarn_cluster $labels.job }} is always busy, while work that would fit
              waits.
            runbook: /runbooks/YarnSchedulerSaturated

        - alert: YarnEventBacklog
          expr: |
            max without (instance, pod) (yarn_event_queue_length)
            > 10000 # Threshold: events.
          for: 10m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: Events pile up in the YARN ResourceManager.
            description: >-
              The {{ $labels.dispatcher }} event queue of {{ or $labels.yarn_cluster $labels.job }} does not drain.
            runbook: /runbooks/YarnEventBacklog

        - alert: YarnReservationHeldLong
          # The range outlasts a restart of the exporter, which counts from zero again.
          expr: |
            max without (instance, pod, leaf) (max_over_time(yarn_queue_longest_reservation_seconds{leaf="true"}[65m]))
            > 60 * 60 # Threshold: seconds. Keep the range above a little longer.
            and max without (instance, pod, leaf) (yarn_queue_longest_reservation_seconds{leaf="true"})
            unless ignoring (queue) max without (instance, pod) (
              (yarn_partition_allocated_memory_bytes + yarn_partition_reserved_memory_bytes) / yarn_partition_capacity_memory_bytes
            )
            > 0.9 # Threshold: the part of the partition at which it is merely full.
          for: 5m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: A YARN reservation has been held for a long time.
            description: >-
              An application in {{ $labels.queue }} of {{ or $labels.yarn_cluster $labels.job }} has held a reservation in the
              partition {{ $labels.partition }} for a long time without gaining a container.
            runbook: /runbooks/YarnReservationHeldLong

        - alert: YarnReservationsPileUp
          expr: |
            max without (instance, pod) (yarn_partition_reserved_memory_bytes / (yarn_partition_capacity_memory_bytes > 0))
            > 0.3 # Threshold: the part of the partition.
          for: 30m
          keep_firing_for: 5m
          labels:
            severity: info
          annotations:
            summary: Much of a YARN partition is reserved.
            description: >-
              Reservations cover much of the partition {{ $labels.partition }} in {{ or $labels.yarn_cluster $labels.job }},
              whose free memory is in pieces too small for the requests.
            runbook: /runbooks/YarnReservationsPileUp

    - name: yarn-applications
      rules:
        - alert: YarnAMBlacklisted
          expr: max without (instance, pod) (yarn_am_blacklisted) == 1
          for: 5m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: A YARN application cannot start on any node.
            description: >-
              Every node of {{ or $labels.yarn_cluster $labels.job }} that could run the AM of
              {{ $labels.application }} (user {{ $labels.user }}, queue {{ $labels.queue }}) is blacklisted.
            runbook: /runbooks/YarnAMBlacklisted

        - alert: YarnApplicationRestarting
          expr: max without (instance, pod) (yarn_application_restarting) == 1
          # A job that soon uses up its attempts is only a failed job.
          for: 2m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: A YARN application keeps restarting.
            description: >-
              The AM of {{ $labels.application }} (user {{ $labels.user }}, queue {{ $labels.queue }}) in
              {{ or $labels.yarn_cluster $labels.job }} keeps failing. The application's page has the attempts and their cause.
            runbook: /runbooks/YarnApplicationRestarting

        - alert: YarnSharedFailure
          expr: max without (instance, pod) (yarn_shared_failure) == 1
          # Longer than the "for" of YarnNodeFailingContainers, which silences this alert for the same node.
          for: 2m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: YARN applications of several users fail for one cause.
            description: >-
              Applications in {{ or $labels.yarn_cluster $labels.job }} fail{{ with $labels.node }} on {{ . }}{{ end }} with the error
              {{ $labels.error }}, which only the operator can fix. The exporter's status page has the remedy.
            runbook: /runbooks/YarnSharedFailure

        - alert: YarnApplicationsWaiting
          # The range outlasts a restart of the exporter, which counts a running application's wait from zero again.
          expr: |
            max without (instance, pod, leaf) (max_over_time(yarn_queue_longest_wait_seconds{leaf="true"}[35m]))
            > 30 * 60 # Threshold: seconds. Keep the range above a little longer.
            and max without (instance, pod, leaf) (yarn_queue_longest_wait_seconds{leaf="true"})
          for: 5m
          keep_firing_for: 5m
          labels:
            severity: info
          annotations:
            summary: YARN applications have waited for a long time.
            description: >-
              An application in {{ $labels.queue }} of {{ or $labels.yarn_cluster $labels.job }} has waited for more than 30 minutes,
              for the reason {{ $labels.reason }}.
            runbook: /runbooks/YarnApplicationsWaiting

        - alert: YarnAMLimitReached
          # The range outlasts a restart of the exporter, which may count a wait from zero again.
          expr: |
            max without (instance, pod, leaf, reason) (max_over_time(yarn_queue_longest_wait_seconds{leaf="true", reason="am_limit"}[35m]))
            > 30 * 60 # Threshold: seconds. Keep the range above a little longer.
            and max without (instance, pod, leaf, reason) (yarn_queue_longest_wait_seconds{leaf="true", reason="am_limit"})
            and ignoring (queue) max without (instance, pod) (yarn_cluster_allocated_memory_bytes / yarn_cluster_capacity_memory_bytes)
            < 0.5 # Threshold: the part of the cluster in use.
          for: 5m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: The AM limit holds YARN applications back on a cluster with room.
            description: >-
              Applications in {{ $labels.queue }} of {{ or $labels.yarn_cluster $labels.job }} cannot start because of its AM
              limit, although much of the cluster is free.
            runbook: /runbooks/YarnAMLimitReached

        - alert: YarnNoNodesForWork
          # The range outlasts a restart of the exporter, which may count a wait from zero again.
          expr: |
            max without (instance, pod, leaf, reason) (max_over_time(yarn_queue_longest_wait_seconds{leaf="true", reason="no_nodes"}[15m]))
            > 10 * 60 # Threshold: seconds. Keep the range above a little longer.
            and max without (instance, pod, leaf, reason) (yarn_queue_longest_wait_seconds{leaf="true", reason="no_nodes"})
          for: 5m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: YARN applications wait for nodes that are not there.
            description: >-
              Applications in {{ $labels.queue }} of {{ or $labels.yarn_cluster $labels.job }} ask for a partition that has no
              running node.
            runbook: /runbooks/YarnNoNodesForWork

        - alert: YarnAMNotRegistering
          # The range outlasts a restart of the exporter, which may count a wait from zero again.
          expr: |
            max without (instance, pod, leaf, reason) (max_over_time(yarn_queue_longest_wait_seconds{leaf="true", reason="am_not_registered"}[10m]))
            > 5 * 60 # Threshold: seconds. Keep the range above a little longer.
            and max without (instance, pod, leaf, reason) (yarn_queue_longest_wait_seconds{leaf="true", reason="am_not_registered"})
          for: 2m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: A YARN ApplicationMaster does not register.
            description: >-
              An AM in {{ $labels.queue }} of {{ or $labels.yarn_cluster $labels.job }} has its container, and has not
              registered for minutes.
            runbook: /runbooks/YarnAMNotRegistering

        - alert: YarnAMsFillQueue
          expr: |
            max without (instance, pod, leaf) (
              yarn_queue_am_used_memory_bytes{leaf="true"} / (yarn_queue_max_memory_bytes > 0)
              > 0.9 # Threshold: the part of the queue's maximum.
              and yarn_queue_pending_memory_bytes > 0
            )
          for: 30m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: ApplicationMasters fill a YARN queue.
            description: >-
              AMs take nearly all of {{ $labels.queue }} in the partition {{ $labels.partition }} of
              {{ or $labels.yarn_cluster $labels.job }}, and leave no room for their own tasks.
            runbook: /runbooks/YarnAMsFillQueue

        - alert: YarnRunawayRequests
          expr: |
            max without (instance, pod, leaf) (yarn_queue_pending_containers{leaf="true"})
            > 1e6 # Threshold: containers.
          for: 15m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: A YARN queue has an absurd number of requests.
            description: >-
              Applications in {{ $labels.queue }} of {{ or $labels.yarn_cluster $labels.job }} ask for {{ humanize $value }}
              containers in the partition {{ $labels.partition }}.
            runbook: /runbooks/YarnRunawayRequests

        - alert: YarnApplicationFailureSurge
          # A series begins at its first count, which increase() would miss. The count of one that is new is all recent,
          # provided that its exporter was being scraped before.
          expr: |
            max without (instance, pod) (sum without (queue, outcome, cause) (
              yarn_application_outcomes_total{outcome="failed"} unless yarn_application_outcomes_total offset 15m
              and ignoring (queue, outcome, cause) yarn_up offset 15m
              or increase(yarn_application_outcomes_total{outcome="failed"}[15m])
            ))
            > 10 # Threshold: failures in 15 minutes.
            unless max without (instance, pod) (sum without (queue, outcome, cause) (
              increase(yarn_application_outcomes_total{outcome="succeeded"}[15m])
            ))
            >= max without (instance, pod) (sum without (queue, outcome, cause) (
              yarn_application_outcomes_total{outcome="failed"} unless yarn_application_outcomes_total offset 15m
              and ignoring (queue, outcome, cause) yarn_up offset 15m
              or increase(yarn_application_outcomes_total{outcome="failed"}[15m])
            ))
          for: 5m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: Most YARN applications fail.
            description: >-
              More applications have failed than succeeded in {{ or $labels.yarn_cluster $labels.job }} in the last 15 minutes.
            runbook: /runbooks/YarnApplicationFailureSurge

        - alert: YarnGrantedContainersUnused
          # It joins two jobs, so only yarn_cluster is kept.
          expr: |
            sum by (yarn_cluster) (
              max by (yarn_cluster, node) (yarn_node_containers)
              - sum by (yarn_cluster, node) (yarn_nodemanager_containers{state!="done"})
            )
            > 10 + sum by (yarn_cluster) (yarn_nodemanager_containers{state!="done"}) * 0.2 # Threshold: the part of those launched.
          for: 30m
          keep_firing_for: 5m
          labels:
            severity: info
          annotations:
            summary: YARN applications hold containers that they do not launch.
            description: >-
              The ResourceManager of {{ or $labels.yarn_cluster "YARN" }} has granted {{ humanize $value }} more containers
              than its NodeManagers run.
            runbook: /runbooks/YarnGrantedContainersUnused

    # The jobs file sets the severity, the further labels and the grace of these alerts. So they have no "labels" and no "for".
    - name: yarn-jobs
      rules:
        - alert: YarnJobStopped
          expr: max without (instance, pod) (yarn_job_stopped) == 1
          keep_firing_for: 5m
          annotations:
            summary: A declared YARN job has stopped.
            description: >-
              The job {{ $labels.yarn_job }} in {{ or $labels.yarn_cluster $labels.job }} does not run. The exporter's page /jobs says why.
            runbook: /runbooks/YarnJobStopped

        - alert: YarnJobOverdue
          expr: max without (instance, pod) (yarn_job_overdue) == 1
          keep_firing_for: 5m
          annotations:
            summary: A declared YARN job is overdue.
            description: >-
              The job {{ $labels.yarn_job }} in {{ or $labels.yarn_cluster $labels.job }} has not succeeded in time. The exporter's page /jobs says why.
            runbook: /runbooks/YarnJobOverdue

        - alert: YarnJobSlow
          expr: max without (instance, pod) (yarn_job_slow) == 1
          keep_firing_for: 5m
          annotations:
            summary: A declared YARN job takes too long.
            description: >-
              The job {{ $labels.yarn_job }} in {{ or $labels.yarn_cluster $labels.job }} runs for longer than it may. The exporter's page /jobs has the run.
            runbook: /runbooks/YarnJobSlow

        - alert: YarnJobNeverMatched
          expr: max without (instance, pod, severity) (yarn_job_matched) == 0
          for: 1h
          labels:
            severity: info
          annotations:
            summary: A declared YARN job has never matched an application.
            description: >-
              No application in {{ or $labels.yarn_cluster $labels.job }} has fitted the match of {{ $labels.yarn_job }}, so that job is not watched.
            runbook: /runbooks/YarnJobNeverMatched

    - name: yarn-nodes
      rules:
        - alert: YarnNodeUnhealthy
          # Nodes that left empty share the alert YarnNodesLeft.
          expr: max without (instance, pod, state) (yarn_node_state{state="unhealthy"} unless ignoring (state) yarn_node_left_empty) == 1
          for: 10m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: A YARN node is unhealthy.
            description: "{{ $labels.node }} in {{ or $labels.yarn_cluster $labels.job }} fails its health check, and takes no containers."
            runbook: /runbooks/YarnNodeUnhealthy

        - alert: YarnNodeSilent
          expr: max without (instance, pod) (yarn_node_silent unless yarn_node_left_empty) == 1
          # Long enough for a NodeManager to restart.
          for: 1m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: A YARN node has stopped reporting.
            description: "{{ $labels.node }} in {{ or $labels.yarn_cluster $labels.job }} is dead, frozen or cut off. Hadoop still lists it as running."
            runbook: /runbooks/YarnNodeSilent

        - alert: YarnNodeFailingContainers
          # The server and the node's agent may both say so, from different jobs.
          expr: max without (job, instance, pod, exported_node) (yarn_node_failing_containers) == 1
          for: 1m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: A YARN node fails the containers of several applications.
            description: >-
              {{ $labels.node }}{{ with $labels.yarn_cluster }} in {{ . }}{{ end }} fails containers at once, and so draws more of them.
              The status page of its agent, or of the exporter, has the message.
            runbook: /runbooks/YarnNodeFailingContainers

        - alert: YarnContainersKilled
          expr: max without (pod, kind, severity) (yarn_findings{kind="containers_killed", severity="info"}) > 0
          for: 1m
          labels:
            severity: info
          annotations:
            summary: A YARN node has killed containers for their memory.
            description: The status page of the agent on {{ or $labels.node $labels.instance }} names the applications and the settings.
            runbook: /runbooks/YarnContainersKilled

        - alert: YarnContainersKilledRepeatedly
          expr: max without (pod, kind, severity) (yarn_findings{kind="containers_killed", severity="warning"}) > 0
          for: 1m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: A YARN application keeps losing containers for their memory.
            description: The status page of the agent on {{ or $labels.node $labels.instance }} names the application and the setting.
            runbook: /runbooks/YarnContainersKilledRepeatedly

        - alert: YarnNodeLost
          expr: max without (instance, pod) (yarn_node_lost unless yarn_node_left_empty) == 1
          for: 5m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: A YARN node is lost.
            description: "{{ $labels.node }} in {{ or $labels.yarn_cluster $labels.job }} has stopped heartbeating, and its containers are given up."
            runbook: /runbooks/YarnNodeLost

        - alert: YarnManyNodesUnhealthy
          # A health script may drain nodes on purpose, so this needs the same harm as YarnManyNodesLost.
          expr: |
            max without (instance, pod, state) (yarn_cluster_nodes_out{state="unhealthy"}) > 0
            and (
              max without (instance, pod, state) (yarn_cluster_nodes_out_with_containers{state="unhealthy"})
              >= 3 # Threshold: nodes.
              >= max without (instance, pod, state) (yarn_cluster_nodes{state="running"}) * 0.5 # Threshold: for each running one.
              and (
                max without (instance, pod, queue, leaf, reason) (
                  yarn_queue_longest_wait_seconds{
                    queue="root", reason=~"partition_full|fragmented|no_nodes|deadlock|queue_max|user_limit|am_limit"
                  }
                ) > 60
                or max without (instance, pod) (yarn_cluster_pending_containers) > 0
                unless (
                  max without (instance, pod) (yarn_schedulable_applications)
                  and max without (instance, pod, queue, leaf, partition) (yarn_queue_max_memory_bytes{queue="root"})
                )
              )
              or max without (instance, pod, kind, severity) (yarn_findings{kind="no_running_nodes"}) > 0
            )
          for: 5m
          keep_firing_for: 5m
          labels:
            severity: critical
          annotations:
            summary: Much of a YARN cluster is unhealthy.
            description: >-
              {{ $value }} nodes of {{ or $labels.yarn_cluster $labels.job }} fail their health checks, and work waits.
            runbook: /runbooks/YarnManyNodesUnhealthy

        - alert: YarnManyNodesLost
          # A cluster that scales in loses nodes too. So this needs harm: many nodes took containers with them and work waits for room,
          # or work waits and no node runs. Where the reasons for waits cannot be seen, any pending container counts.
          # A wait at a limit counts too, because most limits are a share of the cluster and shrink with it.
          expr: |
            max without (instance, pod, state) (yarn_cluster_nodes_out{state="lost"}) > 0
            and (
              max without (instance, pod, state) (yarn_cluster_nodes_out_with_containers{state="lost"})
              >= 3 # Threshold: nodes.
              >= max without (instance, pod, state) (yarn_cluster_nodes{state="running"}) * 0.5 # Threshold: for each running one.
              and (
                max without (instance, pod, queue, leaf, reason) (
                  yarn_queue_longest_wait_seconds{
                    queue="root", reason=~"partition_full|fragmented|no_nodes|deadlock|queue_max|user_limit|am_limit"
                  }
                ) > 60
                or max without (instance, pod) (yarn_cluster_pending_containers) > 0
                unless (
                  max without (instance, pod) (yarn_schedulable_applications)
                  and max without (instance, pod, queue, leaf, partition) (yarn_queue_max_memory_bytes{queue="root"})
                )
              )
              or max without (instance, pod, kind, severity) (yarn_findings{kind="no_running_nodes"}) > 0
            )
          for: 5m
          keep_firing_for: 5m
          labels:
            severity: critical
          annotations:
            summary: Much of a YARN cluster is lost.
            description: >-
              {{ $value }} nodes of {{ or $labels.yarn_cluster $labels.job }} are lost, and work waits.
            runbook: /runbooks/YarnManyNodesLost

        - alert: YarnNodeDrainingSlowly
          # The range keeps a missed scrape from starting the hours again.
          expr: max without (instance, pod, state) (max_over_time(yarn_node_state{state="decommissioning"}[5m])) == 1
          for: 2h
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: A YARN node does not finish decommissioning.
            description: >-
              {{ $labels.node }} in {{ or $labels.yarn_cluster $labels.job }} has been draining for hours.
            runbook: /runbooks/YarnNodeDrainingSlowly

    # A node has one agent, so these keep instance: a text file's samples have no other name for the node.
    - name: yarn-agents
      rules:
        - alert: YarnCgroupsLeaked
          # Every cgroup is unknown while a NodeManager restarts, hence the long keep_firing_for.
          expr: |
            sum without (pod, state) (yarn_nodemanager_cgroups{state="leaked_populated"}) > 0
            or sum without (pod, state) (yarn_nodemanager_cgroups{state="leaked_empty"})
            > 0 # Threshold: empty ones. Raise it if a timer sweeps them.
          for: 10m
          keep_firing_for: 15m
          labels:
            severity: warning
          annotations:
            summary: YARN containers have left cgroups behind.
            description: >-
              {{ or $labels.node $labels.instance }} in {{ or $labels.yarn_cluster $labels.job }} has cgroups of containers
              that have ended. The agent's status page names the applications and any stray processes.
            runbook: /runbooks/YarnCgroupsLeaked

        - alert: YarnCgroupLeaksGrowing
          # Counting the unknown ones of an hour ago keeps a restart from looking like growth.
          expr: |
            sum without (pod, state) (yarn_nodemanager_cgroups{state=~"leaked_.*"})
            - sum without (pod, state) (yarn_nodemanager_cgroups{state=~"leaked_.*|unknown"} offset 1h)
            > 100 # Threshold: new leaks in an hour.
          for: 15m
          keep_firing_for: 15m
          labels:
            severity: warning
          annotations:
            summary: Leaked YARN cgroups pile up.
            description: >-
              {{ or $labels.node $labels.instance }} in {{ or $labels.yarn_cluster $labels.job }} has leaked {{ $value }}
              cgroups in the last hour.
            runbook: /runbooks/YarnCgroupLeaksGrowing

        - alert: YarnNodeDiskFilling
          expr: |
            max without (pod, kind) (yarn_nodemanager_disk_usage_ratio)
            > 0.85 # Threshold: for all good disks together. The NodeManager gives up each one that passes 0.9.
          for: 30m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: A YARN node's disks are nearly full.
            description: >-
              The local or log directories of {{ or $labels.node $labels.instance }} in
              {{ or $labels.yarn_cluster $labels.job }} are over 85% full, taken together.
              The NodeManager gives up each disk that passes 90%.
            runbook: /runbooks/YarnNodeDiskFilling

        - alert: YarnNodeAgentDown
          # Scraped, pushed, and a text file. A cluster that has run no agent for six hours raises nothing.
          # Nor does a node that is lost or left empty: it takes its agent with it.
          expr: |
            (
              max without (pod) (up{node!="", yarn_cluster!=""}) == 0
              and on (job, yarn_cluster) count by (job, yarn_cluster) (last_over_time(yarn_nodemanager_last_poll_timestamp_seconds[6h]))
              or max without (pod) (last_over_time(yarn_nodemanager_last_poll_timestamp_seconds[6h]))
              and on (yarn_cluster, node) yarn_node_state{state="running"}
              unless on (yarn_cluster, node) yarn_nodemanager_last_poll_timestamp_seconds
              or time() - max without (pod) (yarn_nodemanager_last_poll_timestamp_seconds)
              > 5 * 60 # Threshold: seconds.
            )
            unless on (yarn_cluster, node) (yarn_node_left_empty or yarn_node_state{state="lost"})
          for: 15m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: A YARN node's agent is down.
            description: >-
              The agent on {{ or $labels.node $labels.instance }} in {{ or $labels.yarn_cluster $labels.job }} no longer
              reports, so leaks there go unseen.
            runbook: /runbooks/YarnNodeAgentDown

        - alert: YarnNodeAgentBlind
          expr: max without (pod, detector) (yarn_exporter_detector_blind{detector=~"cgroups_leaked|containers_killed"}) == 1
          for: 15m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: A YARN node's agent cannot see its cgroups or its containers.
            description: >-
              The agent on {{ or $labels.node $labels.instance }} in {{ or $labels.yarn_cluster $labels.job }} cannot read the
              cgroups or ask the NodeManager. Its status page says why.
            runbook: /runbooks/YarnNodeAgentBlind

    - name: yarn-monitoring
      rules:
        - alert: YarnExporterBlind
          # Without confirmation there is still YarnReservationSuspected, and sites may switch it off on purpose.
          # Some nodes never report their real use. The agent's detectors have YarnNodeAgentBlind.
          expr: |
            min without (instance, pod) (
              yarn_exporter_detector_blind{detector!~"reservation_confirmation|node_silent|node_failing_containers|application_restarting|shared_failure|job_history|cgroups_leaked|containers_killed"}
            ) == 1
          for: 10m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: The YARN exporter cannot see a kind of fault.
            description: >-
              The detector {{ $labels.detector }} for {{ or $labels.yarn_cluster $labels.job }} lacks what it needs,
              so its silence means nothing. The exporter's status page says why.
            runbook: /runbooks/YarnExporterBlind

        - alert: YarnExporterDown
          # It needs no "up", so it also works for a push and for a target that has vanished. "up" adds a cluster that
          # deploy/prometheus.yml has discovered and cannot scrape.
          # A cluster was taken out on purpose if an exporter that was the last to list it still reports, and lists it no more.
          # That exporter is known by its other clusters, which outlast a new address, or else by its instance.
          expr: |
            (
              group without (instance, pod) (last_over_time(yarn_up[1d]))
              or group without (instance, pod) (up{job="yarn", yarn_cluster!=""} == 0)
            ) unless group without (instance, pod) (yarn_up)
            unless ignoring (configured) label_replace(
              max without (instance, yarn_cluster) (
                max without (instance, pod) (max_over_time(yarn_exporter_cluster_configured_timestamp_seconds[1d]))
                unless group without (instance, pod) (yarn_exporter_cluster_configured_timestamp_seconds)
                and ignoring (configured) group without (instance, pod, configured) (yarn_exporter_cluster_configured_timestamp_seconds)
                or max without (pod, yarn_cluster) (max_over_time(yarn_exporter_cluster_configured_timestamp_seconds[1d]))
                unless group without (pod, yarn_cluster) (yarn_exporter_cluster_configured_timestamp_seconds)
                and ignoring (configured) group without (pod, yarn_cluster, configured) (yarn_exporter_cluster_configured_timestamp_seconds{instance!=""})
              )
              > max without (instance, pod, yarn_cluster) (max_over_time(yarn_exporter_cluster_configured_timestamp_seconds[1d])) - 5 * 60,
              "yarn_cluster", "$1", "configured", "(.+)"
            )
            or on () absent(yarn_up)
          for: 10m
          labels:
            severity: critical
          annotations:
            summary: Nothing watches a YARN cluster.
            description: >-
              No exporter has reported on {{ or $labels.yarn_cluster $labels.job "any YARN cluster" }} for ten minutes, so none
              of its alerts can fire.
            runbook: /runbooks/YarnExporterDown

        - alert: YarnExporterStale
          expr: |
            time() - max without (instance, pod, source) (yarn_exporter_source_last_success_timestamp_seconds)
            > 10 * 60 # Threshold: seconds.
            and max without (instance, pod) (yarn_up) == 1
          for: 5m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: A YARN exporter's data is out of date.
            description: >-
              The samples for {{ or $labels.yarn_cluster $labels.job }} still arrive, but say that Hadoop was last read long
              ago.
            runbook: /runbooks/YarnExporterStale

        - alert: YarnExporterSourceFailing
          expr: |
            max without (instance, pod) (yarn_exporter_source_up{source!~"info@.*"}) == 0
            and ignoring (source) max without (instance, pod) (yarn_up or yarn_nodemanager_up) == 1
          for: 30m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: The YARN exporter lacks some of its metrics.
            description: >-
              The source {{ $labels.source }} of {{ with $labels.node }}{{ . }} in {{ end }}{{ or $labels.yarn_cluster $labels.job }} keeps failing, so its metrics are
              absent.
            runbook: /runbooks/YarnExporterSourceFailing

        - alert: YarnExporterHistoryAtRisk
          expr: max without (pod) (yarn_exporter_state_writable) == 0 or max without (pod) (yarn_exporter_state_damaged_files) > 0
          for: 15m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: The YARN exporter cannot write its history, or a part of it is damaged.
            description: '{{ $labels.instance }} {{ if $value }}has set damaged files of its history aside{{ else }}cannot write to its state directory, so a restart would lose the new incidents{{ end }}.'
            runbook: /runbooks/YarnExporterHistoryAtRisk

        - alert: YarnExporterReloadRefused
          expr: max without (pod) (yarn_exporter_config_last_reload_successful) == 0
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: A YARN exporter has refused its new configuration.
            description: >-
              The exporter at {{ $labels.instance }} runs on its old settings, and would not start on those that are on disk.
            runbook: /runbooks/YarnExporterReloadRefused

        - alert: YarnExporterLimitReached
          expr: min without (instance, pod) (yarn_exporter_dropped_entities{collector!="per-application"}) > 0
          for: 30m
          keep_firing_for: 5m
          labels:
            severity: info
          annotations:
            summary: The YARN exporter leaves some series out.
            description: >-
              The limit of the collector {{ $labels.collector }} keeps {{ $value }} entities of
              {{ or $labels.yarn_cluster $labels.job }} off the page.
            runbook: /runbooks/YarnExporterLimitReached

    # From here on, "make generated" writes an alert for each kind of finding that has none above.
    - name: yarn-findings
      rules:
        - alert: YarnDeadlock
          expr: max without (instance, pod, kind, severity) (yarn_findings{kind="deadlock", severity="warning"}) > 0
          for: 5m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: "Applications wait for room that only their own end would free."
            description: The status page of {{ or $labels.yarn_cluster $labels.job }} has the evidence and the remedy.
            runbook: /runbooks/YarnDeadlock

        - alert: YarnNoRunningNodes
          expr: max without (instance, pod, kind, severity) (yarn_findings{kind="no_running_nodes", severity="warning"}) > 0
          for: 5m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: "Work waits, and no node runs."
            description: The status page of {{ or $labels.yarn_cluster $labels.job }} has the evidence and the remedy.
            runbook: /runbooks/YarnNoRunningNodes

        - alert: YarnNodesMissing
          expr: max without (instance, pod, kind, severity) (yarn_findings{kind="nodes_missing", severity="warning"}) > 0
          for: 5m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: "Nodes have not registered again since a failover or a restart of the ResourceManager."
            description: The status page of {{ or $labels.yarn_cluster $labels.job }} has the evidence and the remedy.
            runbook: /runbooks/YarnNodesMissing

        - alert: YarnNodesLeft
          expr: max without (instance, pod, kind, severity) (yarn_findings{kind="nodes_left", severity="warning"}) > 0
          for: 5m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: "Nodes have gone out of service, and no container was seen on them."
            description: The status page of {{ or $labels.yarn_cluster $labels.job }} has the evidence and the remedy.
            runbook: /runbooks/YarnNodesLeft

        - alert: YarnApplicationsFailed
          expr: max without (instance, pod, kind, severity) (yarn_findings{kind="application_failed", severity="info"}) > 0
          for: 5m
          keep_firing_for: 5m
          labels:
            severity: info
          annotations:
            summary: "An application has failed within the last 15 minutes."
            description: The status page of {{ or $labels.yarn_cluster $labels.job }} has the evidence and the remedy.
            runbook: /runbooks/YarnApplicationsFailed

        - alert: YarnSchedulerFileNotInForce
          expr: max without (instance, pod, kind, severity) (yarn_findings{kind="scheduler_file", severity="warning"}) > 0
          for: 5m
          keep_firing_for: 5m
          labels:
            severity: warning
          annotations:
            summary: "Hadoop would refuse the scheduler's file, or the file has differed from the live settings for ten minutes."
            description: The status page of {{ or $labels.yarn_cluster $labels.job }} has the evidence and the remedy.
            runbook: /runbooks/YarnSchedulerFileNotInForce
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
