apiVersion: apps/v1
kind: Deployment
metadata:
  name: orders
spec:
  replicas: 6
  template:
    spec:
      containers:
        - name: orders
          image: shop/orders
          env:
            - name: DATABASE_URL
              valueFrom: { secretKeyRef: { name: orders-db, key: url } }
