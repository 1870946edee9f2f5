# Prometheus alerts on the metrics of `charge-status --prometheus`. List this file under rule_files.
groups:
  - name: nanoclaw-charge
    rules:
      - alert: ChargePollFailing
        expr: nanoclaw_charge_last_poll_ok == 0 and nanoclaw_charge_last_poll_timestamp_seconds > 0
        # Three polls in a row, since the next poll clears up most trouble.
        for: 35m
        labels:
          severity: warning
        annotations:
          summary: Polls are refused or a car is held, so tomorrow's drive may not be charged for.
          description: Run `charge-status history` for the cause and the next step.

      - alert: ChargePollsNotRunning
        expr: time() - nanoclaw_charge_last_poll_timestamp_seconds > 3600
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: No poll has run for an hour, and the owner cannot be told of that.
          description: Check the cron job or the timer, then run `charge-status check`.

      - alert: ChargeNoticeUncertain
        expr: nanoclaw_charge_notice_uncertain == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The latest notice may not have reached the owner. This clears when a notice does.
          description: Pass it on from `charge-status history`, and check that the host is running.

      - alert: ChargeAutomationStopped
        expr: nanoclaw_charge_owner_overrides > 0 or nanoclaw_charge_oldest_hold_age_seconds > 3600
        labels:
          severity: warning
        annotations:
          summary: A car's automation has stopped.
          description: Run `charge-status` for the cause. `charge-enroll` starts it again.

      - alert: ChargeLimitOverdue
        # A week, since a car that is away on a trip rightly keeps its limit until it is home.
        expr: nanoclaw_charge_limit_overdue_seconds > 7 * 24 * 3600
        labels:
          severity: warning
        annotations:
          summary: A car's limit is still raised a week after its last drive, which wears the battery.
          description: Run `charge-status`. If the car is at home, check home_saved_locations.

      - alert: ChargeStatusUnreadable
        expr: nanoclaw_charge_up == 0 or absent(nanoclaw_charge_up)
        for: 20m
        labels:
          severity: critical
        annotations:
          summary: The store or the host cannot be read, or these metrics are not being collected.
          description: Run `charge-status check`.
