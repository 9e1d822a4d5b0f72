groups:
  - name: ingest
    interval: 1m
    rules:
      - alert: HostDown
        expr: up{job="ingest-host"} == 0
        for: 5m
