global:
  scrape_interval: 60s
scrape_configs:
  - job_name: ingest-host
    static_configs:
      - targets: ["ingest:9100"]
