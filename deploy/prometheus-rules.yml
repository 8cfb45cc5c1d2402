# Alerting rules for Prometheus. List this file under rule_files, and scrape /metrics with a read token.
groups:
  - name: kernelgate
    rules:
      - alert: KernelgateProjectNotPassing
        expr: kernelgate_project_state{state!="passing"} == 1
        for: 30m
        annotations:
          summary: "{{ $labels.project }} has had the state {{ $labels.state }} for half an hour"
      - alert: KernelgateBenchmarksGotWorse
        expr: kernelgate_project_open_alerts > 0
        for: 1d
        annotations:
          summary: "{{ $labels.project }} has had an open alert for a day"
      - alert: KernelgateWebhookIsStuck
        expr: kernelgate_webhook_events_waiting > 0
        for: 15m
        annotations:
          summary: "Webhook {{ $labels.webhook }} is not taking its events"
