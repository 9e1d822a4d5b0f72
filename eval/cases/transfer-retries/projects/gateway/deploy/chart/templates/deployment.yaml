apiVersion: apps/v1
kind: Deployment
metadata: { name: gateway }
spec:
  replicas: { { .Values.replicas } }
  selector: { matchLabels: { app: gateway } }
  template:
    metadata: { labels: { app: gateway } }
    spec:
      containers:
        - name: gateway
          image: bank/gateway
          readinessProbe: { tcpSocket: { port: 8080 }, timeoutSeconds: 2 }
          envFrom: [{ configMapRef: { name: gateway } }, { secretRef: { name: gateway } }]
