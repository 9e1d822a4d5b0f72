import os

from opensearchpy import OpenSearch

client = OpenSearch(os.environ["CATALOG_URL"])


def add(doc, title, words):
    client.index(index="catalog", id=doc, body={"title": title, "words": words})


def matching(phrase, docs):
    query = {"bool": {"must": {"match": {"words": phrase}}, "filter": {"ids": {"values": docs}}}}
    return [hit["_id"] for hit in client.search(index="catalog", body={"query": query})["hits"]["hits"]]
