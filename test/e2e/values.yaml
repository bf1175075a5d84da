# The suite waits for an upgrade hold and a grace period to pass.
service:
  collect:
    grace: 1s
  usage:
    upgradeHold: 1s
