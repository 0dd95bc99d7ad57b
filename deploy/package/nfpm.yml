# scripts/dist fills the variables, and lays the files out under $STAGE.
name: yarn-exporter
arch: ${GOARCH}
version: ${VERSION}
section: net
maintainer: The yarn_exporter project
description: Prometheus exporter for Apache Hadoop YARN, with alerts, runbooks and dashboards
license: Apache-2.0
umask: 0o022
contents:
  - {src: "${STAGE}/yarn_exporter", dst: /usr/bin/yarn_exporter, expand: true}
  - {src: "${STAGE}/share", dst: /usr/share/yarn-exporter, type: tree, expand: true}
  - {src: deploy/package/*.service, dst: /usr/lib/systemd/system/}
  - {src: deploy/package/defaults, dst: /etc/default/yarn-exporter, type: config|noreplace}
scripts:
  postinstall: deploy/package/after-install
  preremove: deploy/package/before-remove
