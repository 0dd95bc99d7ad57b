# Needs Prometheus 2.42 or later.
#
# "without (instance, pod)" makes replicas of the exporter fire one alert, and keeps every other target label.
# keep_firing_for bridges a failed poll or a restart of the exporter.
groups:
  - name: yarn-availability
    rules:
      - alert: YarnNoActiveResourceManager
        # One replica that is cut off from the cluster does not outvote one that sees an active ResourceManager.
        expr: |
          max without (instance, pod, kind, severity) (yarn_findings{kind="no_active_resourcemanager"}) > 0
          unless max without (instance, pod) (yarn_up) == 1
        for: 1m
        keep_firing_for: 2m
        labels:
          severity: critical
        annotations:
          summary: No YARN ResourceManager is active.
          description: >-
            Every ResourceManager of {{ or $labels.yarn_cluster $labels.job }} stands by or does not answer,
            so nothing can be submitted or scheduled.
          runbook: /runbooks/YarnNoActiveResourceManager

  - name: yarn-scheduling
    rules:
      - alert: YarnSchedulerStalled
        expr: max without (instance, pod, cause) (yarn_scheduler_stalled) == 1
        for: 1m
        keep_firing_for: 2m
        labels:
          severity: critical
        annotations:
          summary: The YARN scheduler has stalled.
          description: >-
            The scheduler of {{ or $labels.yarn_cluster $labels.job }} assigns no containers, although its ResourceManager answers.
          runbook: /runbooks/YarnSchedulerStalled

      - alert: YarnAMBlacklisted
        expr: max without (instance, pod) (yarn_am_blacklisted) == 1
        for: 5m
        keep_firing_for: 2m
        labels:
          severity: warning
        annotations:
          summary: A YARN application cannot start on any node.
          description: >-
            Every node of {{ or $labels.yarn_cluster $labels.job }} that could run the AM of
            {{ $labels.application }} (user {{ $labels.user }}, queue {{ $labels.queue }}) is blacklisted.
          runbook: /runbooks/YarnAMBlacklisted

      - alert: YarnApplicationsWaiting
        expr: max without (instance, pod, leaf, reason) (yarn_queue_longest_wait_seconds{leaf="true"}) > 30 * 60
        for: 5m
        keep_firing_for: 2m
        labels:
          severity: info
        annotations:
          summary: YARN applications have waited for a long time.
          description: >-
            An application in {{ $labels.queue }} of {{ or $labels.yarn_cluster $labels.job }} has waited for more than 30 minutes.
          runbook: /runbooks/YarnApplicationsWaiting

      - alert: YarnReservationStuck
        expr: max without (instance, pod) (yarn_reservation_stuck) == 1
        # An application often gets its container elsewhere within seconds, which frees the node.
        for: 1m
        keep_firing_for: 2m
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
        keep_firing_for: 2m
        labels:
          severity: warning
        annotations:
          summary: A reservation may block a YARN node.
          description: >-
            {{ $labels.node }} in {{ or $labels.yarn_cluster $labels.job }} stands idle, and
            {{ $labels.application }} (user {{ $labels.user }}, queue {{ $labels.queue }}) blacklists it while holding a reservation.
            The exporter cannot confirm that the reservation is on that node.
          runbook: /runbooks/YarnReservationSuspected

  - name: yarn-nodes
    rules:
      - alert: YarnNodeUnhealthy
        expr: max without (instance, pod, state) (yarn_node_state{state="unhealthy"}) == 1
        for: 10m
        keep_firing_for: 2m
        labels:
          severity: warning
        annotations:
          summary: A YARN node is unhealthy.
          description: "{{ $labels.node }} in {{ or $labels.yarn_cluster $labels.job }} fails its health check, and takes no containers."
          runbook: /runbooks/YarnNodeUnhealthy

      - alert: YarnNodeLost
        # Hadoop lists a lost node until it returns. This ends an hour after its ten minutes of grace.
        expr: |
          max without (instance, pod, state) (yarn_node_state{state="lost"}) == 1
          and time() - max without (instance, pod) (yarn_node_last_health_update_timestamp_seconds) < 70 * 60
        for: 5m
        keep_firing_for: 2m
        labels:
          severity: warning
        annotations:
          summary: A YARN node is lost.
          description: "{{ $labels.node }} in {{ or $labels.yarn_cluster $labels.job }} has stopped heartbeating, and its containers are given up."
          runbook: /runbooks/YarnNodeLost

  - name: yarn-monitoring
    rules:
      - alert: YarnExporterBlind
        # Without confirmation there is still YarnReservationSuspected, and sites may switch it off on purpose.
        expr: min without (instance, pod) (yarn_exporter_detector_blind{detector!="reservation_confirmation"}) == 1
        for: 10m
        keep_firing_for: 2m
        labels:
          severity: warning
        annotations:
          summary: The YARN exporter cannot see a kind of fault.
          description: >-
            The detector {{ $labels.detector }} for {{ or $labels.yarn_cluster $labels.job }} lacks what it needs,
            so its silence means nothing. The exporter's status page says why.
          runbook: /runbooks/YarnExporterBlind
