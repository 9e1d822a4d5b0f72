import hashlib
import os

import boto3

bucket = boto3.resource("s3").Bucket(os.environ["BUCKET"])


def put(data):
    key = hashlib.sha256(data).hexdigest()
    if not any(bucket.objects.filter(Prefix=key)):
        bucket.put_object(Key=key, Body=data)
    return key


def remove(key):
    bucket.Object(key).delete()
