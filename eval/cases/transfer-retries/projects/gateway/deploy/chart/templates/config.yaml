apiVersion: v1
kind: ConfigMap
metadata: { name: gateway }
data: { { toJson .Values.env } }
