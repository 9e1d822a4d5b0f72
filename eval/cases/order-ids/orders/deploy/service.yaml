apiVersion: v1
kind: Service
metadata: { name: orders }
spec:
  ports: [{ port: 80, targetPort: 8080 }]
