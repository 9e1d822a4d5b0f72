apiVersion: v2
name: gateway
version: 1.14.0
