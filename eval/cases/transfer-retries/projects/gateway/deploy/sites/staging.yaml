replicas: 2
host: api.staging.example.com
env:
  REDIS_ADDR: redis:6379
