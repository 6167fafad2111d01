# Prometheus rules. docs/operations.md says what each alert means and what to do about it.
groups:
  - name: stonegame
    rules:
      - alert: StonegameReplicaDown
        expr: up{job="stonegame"} == 0 or absent(up{job="stonegame"})
        for: 2m
        annotations: { summary: "A replica does not answer; read its log and its exit reason." }
      - alert: StonegameShedsLoad
        expr: rate(stonegame_http_requests_total{status="503",route!="/readyz"}[5m]) > 0
        for: 10m
        annotations: { summary: "Requests get 503; add replicas or memory." }
      - alert: StonegameConnectionsWait
        expr: min_over_time(stonegame_http_waiting_connections[5m]) > 0
        annotations: { summary: "The connection limit stays full; add replicas or memory." }
      - alert: StonegameDropsConnections
        expr: increase(stonegame_http_connections_dropped_total[10m]) > 0
        annotations: { summary: "Idle connections are closed for others; shrink pools or add memory." }
      - alert: StonegameCutsOffRequests
        expr: rate(stonegame_http_requests_aborted_total[5m]) > 1
        for: 10m
        annotations: { summary: "Requests end unanswered; check clients and --request-timeout." }
      - alert: StonegameProxyQueues
        expr: min_over_time(haproxy_backend_current_queue{proxy="replicas"}[5m]) > 0
        annotations: { summary: "Requests keep waiting in HAProxy; add replicas." }
