replicas: 1
host: api.test.example.com
edge:
  hold: 120
  body: 1m
env: {}
