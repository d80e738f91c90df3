# Prometheus alert rules. They expect the scrape job to be called "tsuzume".
groups:
  - name: tsuzume
    rules:
      - alert: TsuzumeDown
        expr: up{job="tsuzume"} == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: TsuzumeDegraded
        expr: tsuzume_degraded == 1
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} is degraded: /healthz gives the cause."

      - alert: TsuzumeCaptionsLate
        expr: >
          histogram_quantile(0.95,
            sum by (instance, le) (rate(tsuzume_caption_lag_seconds_bucket{level="standard"}[5m]))) > 5
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "Captions reach the screen over 5 s after their last word."

      - alert: TsuzumeBacklog
        expr: tsuzume_backlog_seconds > 15
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "A channel's screen is booked over 15 s ahead."

      - alert: TsuzumeOverloaded
        expr: histogram_quantile(0.99, sum by (instance, le) (rate(tsuzume_delivery_seconds_bucket[5m]))) > 0.5
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is slow to send captions: add a daemon or a relay."

      - alert: TsuzumeChannelSilent
        expr: time() - tsuzume_channel_last_caption_timestamp_seconds > 600
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.channel }} has a producer, and no caption for ten minutes."

      - alert: TsuzumeLowConfidence
        expr: >
          rate(tsuzume_caption_confidence_sum{level="standard"}[10m])
            / rate(tsuzume_caption_confidence_count{level="standard"}[10m]) < 0.6
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The recogniser doubts what it hears: check the microphone."

      - alert: TsuzumeSpeechSkipped
        expr: increase(tsuzume_speech_skipped_seconds_total[5m]) > 0
        labels: {severity: page}
        annotations:
          summary: "Recognition cannot keep up, and speech went uncaptioned."

      - alert: TsuzumeOutputFailing
        expr: rate(tsuzume_output_failures_total[2m]) > 0
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "The {{ $labels.output }} output keeps failing."

      - alert: TsuzumePipelineFault
        expr: increase(tsuzume_refusals_total{code="internal_error"}[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "An utterance could not be captioned: the log has the place."

      - alert: TsuzumeAtLimit
        expr: increase(tsuzume_refusals_total{code=~"too_many_connections|too_many_channels"}[5m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is turning connections away ({{ $labels.code }})."

      - alert: TsuzumeViewersCutOff
        expr: increase(tsuzume_drops_total{reason="slow_reader"}[5m]) > 50
        labels: {severity: warning}
        annotations:
          summary: "Many viewers have stopped reading: check the network."

      - alert: TsuzumeReloadFailed
        expr: increase(tsuzume_reloads_total{result="failed"}[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "A reload was refused, and the next start will fail too: run tsuzume check-config."
