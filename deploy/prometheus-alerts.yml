# The rules take each scrape job to be one shop. The first expects the job to be named oncecart.
groups:
  - name: oncecart
    rules:
      - alert: OncecartServerDown
        expr: up{job="oncecart"} == 0
        for: 2m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} does not answer scrapes."}
      - alert: OncecartDatabaseUnreachable
        expr: oncecart_database_up == 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} gets no answer from PostgreSQL, so it takes no orders."}
      - alert: OncecartWritesFailing
        expr: |
          sum by (job) (rate(oncecart_mutation_duration_seconds_count{outcome=~"INTERNAL|BUSY|OUTCOME_UNKNOWN"}[5m]))
            / sum by (job) (rate(oncecart_mutation_duration_seconds_count[5m])) > 0.02
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "{{ $value | humanizePercentage }} of mutations fail. See lockWaits, and \"request failed\" in the log."}
      - alert: OncecartRequestsFailing
        expr: |
          sum by (job) (rate(oncecart_request_duration_seconds_count{code=~"INTERNAL|BUSY"}[5m]))
            / sum by (job) (rate(oncecart_request_duration_seconds_count[5m])) > 0.02
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "{{ $value | humanizePercentage }} of operations fail or are turned away for lack of room."}
      - alert: OncecartCheckoutSlow
        expr: histogram_quantile(0.99, sum by (job, le) (rate(oncecart_mutation_duration_seconds_bucket{mutation="placeOrder"}[5m]))) > 1
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "The slowest 1% of orders take {{ $value | humanizeDuration }}. See \"slow SQL\" in the log."}
      - alert: OncecartRowHeld
        expr: sum by (job) (rate(oncecart_wait_seconds_total{reason="row_held"}[2m])) > 1
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Writes keep waiting for a row that another session holds. Look for an old transaction."}
      - alert: OncecartLongLockWait
        expr: max by (job) (oncecart_lock_wait_longest_seconds) > 30
        labels: {severity: warning}
        annotations: {summary: "A session has waited {{ $value | humanizeDuration }} for a lock. lockWaits names the holder."}
      - alert: OncecartTransactionsOverdue
        expr: sum by (job) (increase(oncecart_overdue_transactions_total[10m])) > 0
        labels: {severity: warning}
        annotations: {summary: "A request's transaction outlived its limit and was ended. A server may have frozen."}
      - alert: OncecartPoolExhausted
        expr: rate(oncecart_pool_wait_seconds_total[5m]) > 1
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Work on {{ $labels.instance }} is queueing for a connection to the {{ $labels.pool }}."}
      - alert: OncecartOrderQueueLagging
        expr: max by (job) (oncecart_order_queue_lag_seconds) > 60
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "A queued order has waited {{ $value | humanizeDuration }}."}
      - alert: OncecartOutboxLagging
        expr: max by (job, consumer) (oncecart_outbox_lag_seconds) > 300
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Events for {{ $labels.consumer }} have waited {{ $value | humanizeDuration }}."}
      - alert: OncecartRedisAway
        expr: oncecart_redis_up == 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} is selling without Redis."}
      - alert: OncecartReplicaUnused
        expr: oncecart_replica_in_use == 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} reads the catalogue from the primary, since the replica is away or behind."}
