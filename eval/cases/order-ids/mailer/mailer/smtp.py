import os
import smtplib


def send(to, message):
    with smtplib.SMTP(os.environ["SMTP_HOST"]) as server:
        server.sendmail("shop@example.com", to, message.encode())
