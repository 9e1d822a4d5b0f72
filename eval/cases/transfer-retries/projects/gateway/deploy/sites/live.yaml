replicas: 8
host: api.example.com
edge:
  hold: 30
env:
  REDIS_ADDR: redis:6379
  SHARE_LIGHT: "300"
  SHARE_HEAVY: "10"
