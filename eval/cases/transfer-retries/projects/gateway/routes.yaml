defaults:
  timeout: 8s
  attempts: 1

routes:
  - match: GET /balances
    upstream: http://ledger
    attempts: 3
  - match: GET /transfers
    upstream: http://ledger
    attempts: 3
  - match: POST /transfers
    upstream: http://ledger
