# For a Prometheus on the Compose file's network, stonegame_default.
global:
  scrape_interval: 15s
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: stonegame
    static_configs:
      - targets: ["replica-a:8080", "replica-b:8080"]
  - job_name: stonegame-proxy
    static_configs:
      - targets: ["proxy:8405"]
