# For `promtool test rules`: each alert is silent while all is well, and fires on its own trouble.
rule_files: [../../deploy/alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - { series: 'up{job="stonegame"}', values: "1x20 0x20" }
      - { series: 'stonegame_http_requests_total{route="/solve",status="503"}', values: "0x20 1+1x20" }
      - { series: stonegame_http_waiting_connections, values: "0x20 3x20" }
      - { series: stonegame_http_connections_dropped_total, values: "0x20 1+1x20" }
      - { series: stonegame_http_requests_aborted_total, values: "0x20 100+100x20" }
      - { series: 'haproxy_backend_current_queue{proxy="replicas"}', values: "0x20 3x20" }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 20m, exp_samples: [] }
      - expr: count(count by (alertname) (ALERTS{alertstate="firing"}))
        eval_time: 40m
        exp_samples: [{ labels: "{}", value: 6 }]
