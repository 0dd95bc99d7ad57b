apiVersion: 1
providers:
  - name: yarn
    folder: YARN
    type: file
    options:
      path: /etc/yarn/dashboards
