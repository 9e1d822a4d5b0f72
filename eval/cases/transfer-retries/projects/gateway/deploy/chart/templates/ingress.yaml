apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: gateway
  annotations:
    nginx.ingress.kubernetes.io/proxy-body-size: { { .Values.edge.body } }
    nginx.ingress.kubernetes.io/proxy-read-timeout: { { .Values.edge.hold | quote } }
spec:
  rules:
    - host: { { .Values.host } }
      http:
        paths: [{ path: /, pathType: Prefix, backend: { service: { name: gateway, port: { number: 80 } } } }]
