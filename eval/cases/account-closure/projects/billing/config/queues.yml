exchange: company
queues:
  billing.payments:
    bind: "payment.*"
    consumer: PaymentsConsumer
  billing.backoffice:
    bind: "account.*"
    consumer: BackofficeConsumer
