rule_files: [../../config/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'tsuzume_degraded{instance="a"}', values: "0 0 1x10"}
      - {series: 'tsuzume_caption_lag_seconds_bucket{instance="a", level="standard", le="5"}', values: "0+10x10 100x20"}
      - {series: 'tsuzume_caption_lag_seconds_bucket{instance="a", level="standard", le="10"}', values: "0+10x30"}
      - {series: 'tsuzume_caption_lag_seconds_bucket{instance="a", level="standard", le="+Inf"}', values: "0+10x30"}
    alert_rule_test:
      - {eval_time: 1m, alertname: TsuzumeDegraded, exp_alerts: []}
      - eval_time: 4m
        alertname: TsuzumeDegraded
        exp_alerts:
          - exp_labels: {instance: a, severity: page}
            exp_annotations: {summary: "a is degraded: /healthz gives the cause."}
      - {eval_time: 10m, alertname: TsuzumeCaptionsLate, exp_alerts: []}
      - eval_time: 20m
        alertname: TsuzumeCaptionsLate
        exp_alerts:
          - exp_labels: {instance: a, severity: page}
            exp_annotations: {summary: "Captions reach the screen over 5 s after their last word."}
