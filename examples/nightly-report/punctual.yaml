activities:
  - key: nightly-report
    name: Nightly sales report
    schedule:
      cron: '30 2 * * *'
    timeZone: Europe/Berlin
    target:
      actionCall:
        action: report.sales
        input:
          regions: [north, south]
    notify:
      - on: [SUCCEEDED, FAILED]
        usernames: [admin]
