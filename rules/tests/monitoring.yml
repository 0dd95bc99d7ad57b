# In each, the cluster "east" has the fault, and "well" its look-alike.
rule_files: [../alerts.yml]
evaluation_interval: 1m

tests:
  - name: YarnExporterDown fires, and not for one replica of two
    interval: 1m
    input_series:
      - {series: 'yarn_up{job="yarn",yarn_cluster="east",instance="a"}', values: 1x4 stale}
      - {series: 'yarn_up{job="yarn",yarn_cluster="east",instance="b"}', values: 1x4 stale}
      - {series: 'yarn_up{job="yarn",yarn_cluster="well",instance="a"}', values: 1x4 stale}
      - {series: 'yarn_up{job="yarn",yarn_cluster="well",instance="c"}', values: 0x200}
      # Somebody else's job of the same name.
      - {series: 'up{job="yarn",instance="rm:7071"}', values: 0x200}
    alert_rule_test:
      - {eval_time: 14m, alertname: YarnExporterDown}
      - eval_time: 15m
        alertname: YarnExporterDown
        exp_alerts: &ExporterDown
          - exp_labels: {severity: critical, job: yarn, yarn_cluster: east}
            exp_annotations:
              summary: Nothing watches a YARN cluster.
              description: No exporter has reported on east for ten minutes, so none of its alerts can fire.
              runbook: /runbooks/YarnExporterDown
      - {eval_time: 22m, alertname: YarnExporterDown, exp_alerts: *ExporterDown}

  - name: YarnExporterStale fires, and not for an outage of Hadoop
    interval: 1m
    input_series:
      - {series: 'yarn_exporter_source_last_success_timestamp_seconds{job="yarn",yarn_cluster="east",instance="a",source="totals"}', values: 0x200}
      - {series: 'yarn_up{job="yarn",yarn_cluster="east",instance="a"}', values: 1x200}
      - {series: 'yarn_exporter_source_last_success_timestamp_seconds{job="yarn",yarn_cluster="east",instance="b",source="totals"}', values: 0x200}
      - {series: 'yarn_up{job="yarn",yarn_cluster="east",instance="b"}', values: 1x200}
      - {series: 'yarn_exporter_source_last_success_timestamp_seconds{job="yarn",yarn_cluster="well",instance="a",source="totals"}', values: 0x200}
      - {series: 'yarn_up{job="yarn",yarn_cluster="well",instance="a"}', values: 0x200}
    alert_rule_test:
      - {eval_time: 15m, alertname: YarnExporterStale}
      - eval_time: 16m
        alertname: YarnExporterStale
        exp_alerts: &ExporterStale
          - exp_labels: {severity: warning, job: yarn, yarn_cluster: east}
            exp_annotations:
              summary: A YARN exporter's data is out of date.
              description: The samples for east still arrive, but say that Hadoop was last read long ago.
              runbook: /runbooks/YarnExporterStale
      - {eval_time: 23m, alertname: YarnExporterStale, exp_alerts: *ExporterStale}

  - name: YarnExporterSourceFailing fires, and not for a poll that fails now and then
    interval: 1m
    input_series:
      - {series: 'yarn_exporter_source_up{job="yarn",yarn_cluster="east",instance="a",source="queue_beans"}', values: 0x200}
      - {series: 'yarn_up{job="yarn",yarn_cluster="east",instance="a"}', values: 1x200}
      - {series: 'yarn_exporter_source_up{job="yarn",yarn_cluster="east",instance="b",source="queue_beans"}', values: 0x200}
      - {series: 'yarn_up{job="yarn",yarn_cluster="east",instance="b"}', values: 1x200}
      - {series: 'yarn_exporter_source_up{job="yarn",yarn_cluster="well",instance="a",source="queue_beans"}', values: 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1}
      - {series: 'yarn_up{job="yarn",yarn_cluster="well",instance="a"}', values: 1x200}
    alert_rule_test:
      - {eval_time: 29m, alertname: YarnExporterSourceFailing}
      - eval_time: 30m
        alertname: YarnExporterSourceFailing
        exp_alerts: &ExporterSourceFailing
          - exp_labels: {severity: warning, job: yarn, yarn_cluster: east, source: queue_beans}
            exp_annotations:
              summary: The YARN exporter lacks some of its metrics.
              description: The source queue_beans of east keeps failing, so its metrics are absent.
              runbook: /runbooks/YarnExporterSourceFailing
      - {eval_time: 37m, alertname: YarnExporterSourceFailing, exp_alerts: *ExporterSourceFailing}

  - name: YarnExporterLimitReached fires, and not for the top applications, which are capped on purpose
    interval: 1m
    input_series:
      - {series: 'yarn_exporter_dropped_entities{job="yarn",yarn_cluster="east",instance="a",collector="nodes"}', values: 7x200}
      - {series: 'yarn_exporter_dropped_entities{job="yarn",yarn_cluster="east",instance="b",collector="nodes"}', values: 7x200}
      - {series: 'yarn_exporter_dropped_entities{job="yarn",yarn_cluster="well",instance="a",collector="per-application"}', values: 7x200}
    alert_rule_test:
      - {eval_time: 29m, alertname: YarnExporterLimitReached}
      - eval_time: 30m
        alertname: YarnExporterLimitReached
        exp_alerts: &ExporterLimitReached
          - exp_labels: {severity: info, job: yarn, yarn_cluster: east, collector: nodes}
            exp_annotations:
              summary: The YARN exporter leaves some series out.
              description: The limit of the collector nodes keeps 7 entities of east off the page.
              runbook: /runbooks/YarnExporterLimitReached
      - {eval_time: 37m, alertname: YarnExporterLimitReached, exp_alerts: *ExporterLimitReached}

  - name: YarnExporterSourceFailing fires for an agent, and not while its NodeManager is down
    interval: 1m
    input_series:
      - {series: 'yarn_exporter_source_up{job="yarn-nodes",yarn_cluster="east",instance="a",node="n1",source="beans"}', values: 0x200}
      - {series: 'yarn_nodemanager_up{job="yarn-nodes",yarn_cluster="east",instance="a",node="n1"}', values: 1x200}
      - {series: 'yarn_exporter_source_up{job="yarn-nodes",yarn_cluster="east",instance="b",node="n2",source="beans"}', values: 0x200}
      - {series: 'yarn_nodemanager_up{job="yarn-nodes",yarn_cluster="east",instance="b",node="n2"}', values: 0x200}
    alert_rule_test:
      - eval_time: 30m
        alertname: YarnExporterSourceFailing
        exp_alerts:
          - exp_labels: {severity: warning, job: yarn-nodes, yarn_cluster: east, node: n1, source: beans}
            exp_annotations:
              summary: The YARN exporter lacks some of its metrics.
              description: The source beans of n1 in east keeps failing, so its metrics are absent.
              runbook: /runbooks/YarnExporterSourceFailing

  - name: YarnExporterReloadRefused fires, and not for a slip that is corrected
    interval: 1m
    input_series:
      - {series: 'yarn_exporter_config_last_reload_successful{job="yarn",instance="a"}', values: 0x200}
      - {series: 'yarn_exporter_config_last_reload_successful{job="yarn",instance="b"}', values: 0x2 1x200}
    alert_rule_test:
      - {eval_time: 4m, alertname: YarnExporterReloadRefused}
      - eval_time: 5m
        alertname: YarnExporterReloadRefused
        exp_alerts:
          - exp_labels: {severity: warning, job: yarn, instance: a}
            exp_annotations:
              summary: A YARN exporter has refused its new configuration.
              description: The exporter at a runs on its old settings, and would not start on those that are on disk.
              runbook: /runbooks/YarnExporterReloadRefused
