from . import db


def folder_for_new_team(event):
    db.run("INSERT INTO folders (name, team_id) VALUES (%s, %s)", event["name"], event["team_id"])


HANDLERS = {"team.created": folder_for_new_team}


def handle(routing_key, event):
    if routing_key in HANDLERS:
        HANDLERS[routing_key](event)
